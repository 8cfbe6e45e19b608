// The entries of an agent's file that are new to a session, each with its id and parent there.
import type { Session } from '../../sessions/session';
import { type ConversationEntry, isConversation } from '../../tree/entries';
import { importedEntryId } from '../import/ids';
import type { ForeignIncoming } from '../import/incoming';
import { HandedPath } from './handed-path';

export interface Placed {
  entries: ConversationEntry[];
  /** What the file's own leaf is in the session. */
  leafId: string | null;
}

/** Short ids may recur in another hand-back. A copy that the agent makes has the same origin. */
export const joinedId = (origin: ForeignIncoming['origin'], id: string): string =>
  importedEntryId(origin?.entryId ?? '', id);

/** `rootId` is where a file with no copy of the path begins. */
export async function placeEntries(
  session: Session,
  { entries, origin, anchor }: ForeignIncoming,
  rootId: string | null,
): Promise<Placed> {
  const { tree } = session;
  // A tail starts past the copy.
  const copy = new HandedPath(anchor ? undefined : tree.node(origin?.entryId ?? null));
  const ids = new Map<string, string>();
  const placeOf = (id: string | null): string | null =>
    id === null ? rootId : (ids.get(id) ?? copy.places.get(id) ?? null);

  const placed: Placed = { entries: [], leafId: copy.endId };
  if (anchor) {
    const id = joinedId(origin, anchor.id);
    ids.set(anchor.id, id);
    const stored = await session.read([tree.node(id) ?? []].flat());
    placed.entries = stored.map((entry) => ({ ...entry, id, time: anchor.time }));
  }
  for await (const read of entries) {
    if (read.type === 'move' && ids.size > 0) placed.leafId = placeOf(read.to);
    if (!isConversation(read) || !read.body) continue;
    const entry = { ...read, body: read.body };
    if (copy.takes(entry)) continue;

    const id = joinedId(origin, entry.id);
    if (entry.type === 'compaction') entry.firstKeptId &&= placeOf(entry.firstKeptId);
    if (entry.type === 'branch_summary') entry.fromId &&= placeOf(entry.fromId);
    placed.entries.push({ ...entry, id, parentId: placeOf(entry.parentId), aside: true });
    ids.set(entry.id, id);
  }
  return placed;
}
