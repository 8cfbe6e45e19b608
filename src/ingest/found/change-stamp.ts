// A cheap sign that the list of sessions has changed. Listing looks at every file, and this at a few.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { KNOWN_AGENTS } from '../../formats/agents';
import type { Surroundings } from '../../formats/reader';
import { stateOf } from '../../formats/source/file-state';
import type { Home } from '../../store/home';
import type { KnownSession } from './every-session';

const NEWEST = 30;

/** Differs once a session has come or gone, is taken or let go, or one of the newest in `listed` has grown. */
export async function changeStampOf(
  home: Home,
  surroundings: Surroundings | undefined,
  listed: KnownSession[],
): Promise<string> {
  const names = await Promise.all(KNOWN_AGENTS.map(async (it) => surroundings && it.files?.(surroundings)));
  const newest = listed.slice(0, NEWEST).flatMap(({ id, source }) => [home.journal(id), source?.path ?? []]);
  const stamps = [home.sessions, home.kept, home.locks, join(home.records, 'states'), ...newest.flat()].map(
    (path) => stateOf(path)?.stamp,
  );
  return hash('sha1', [...names, stamps].join());
}
