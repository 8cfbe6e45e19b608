import type { KnownSession } from '../../ingest/found/every-session';
import type { Window } from '../window/window';
import { SessionDirectory } from './directory';

/** The newest session of another agent's: this project's, if it has one. */
export async function latestOfOtherAgents(window: Window): Promise<KnownSession | undefined> {
  const directory = new SessionDirectory(window);
  const found = (await directory.sessions()).filter(({ source }) => source);
  return found.find(await directory.inProject()) ?? found[0];
}
