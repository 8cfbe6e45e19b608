// Where a session's words are to be read: in the store, in its agent's file, or in both.
import type { SessionFacts } from './index/ranking';
import type { Home } from '../../store/home';
import type { KnownSession } from '../../ingest/found/every-session';
import { READERS_EDITION } from '../../ingest/import/foreign-conversation';
import { sourceNoteOf } from '../../ingest/import/source-notes';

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
