// Where a session's words are to be read: in the store, in its agent's file, or in both.
import type { Home } from '../../store/home';
import { READERS_EDITION } from '../import/foreign-conversation';
import { sourceNoteOf } from '../import/source-notes';
import type { KnownSession } from './every-session';

/** What a hit says of its session. */
export interface SessionFacts {
  sessionId: string;
  title: string;
  /** The agent that it came from, or `coppice`. */
  source: string;
  workspace: string | null;
  /** Its file in another agent's folder. */
  path: string | null;
}

export interface TurnLink extends SessionFacts {
  turnId: string;
  turn: number;
  time: number;
}

/** Its agent's file, unless the store is known to have all of that. */
export async function fileAhead(
  home: Home,
  { id, stored, source }: KnownSession,
): Promise<string | undefined> {
  const note = stored && source && (await sourceNoteOf(home, id, source.path));
  return note?.reading?.stamp === source?.stamp ? undefined : source?.path;
}

/** It changes whenever the session does. */
export const stampOf = ({ stored, source }: KnownSession): string =>
  [stored?.updatedAt, stored?.size, source && READERS_EDITION, source?.stamp, source?.path].join(' ');

export const factsOf = ({
  id,
  title,
  agent = 'coppice',
  workspace,
  source,
  stored,
}: KnownSession): SessionFacts => ({
  sessionId: id,
  // A fork has its source's turns and title, so their hits would look alike.
  title: stored?.forkedFrom ? `Fork: ${title}` : title,
  source: agent,
  workspace,
  path: source?.path ?? null,
});
