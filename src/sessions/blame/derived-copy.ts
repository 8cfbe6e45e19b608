// A session with its files worked out, in memory. To ask who wrote a line imports and changes nothing.
import { MemoryBlobs, StoredBlobs } from '../../store/blobs';
import type { Entry, Header } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import type { Turn } from '../../tree/turns';
import { deriveFiles } from '../files/derive/derive';
import { isEdit, type PlacedEdit, timelineOf } from '../files/derive/timeline';
import type { KnownSession } from '../found/every-session';
import { uniqueEntryId } from '../import/ids';
import { readForeign } from '../import/incoming';
import { Session } from '../open/session';
import type { SessionStore } from '../open/session-store';
import { UnimportedSession } from '../open/unimported';
import { fileAhead } from '../search-all/sources';
import { mayHaveChanged, mayName } from './candidates';
import type { Declared } from './turn-renames';

export interface Derived {
  session: Session;
  renamesIn?: ReadonlyMap<Turn, Declared>;
}

/** Undefined where it has plainly not changed `path`. */
export async function withFiles<Result>(
  store: SessionStore,
  known: KnownSession,
  path: string,
  work: (derived: Derived) => Promise<Result>,
): Promise<Result | undefined> {
  const ahead = await fileAhead(store.home, known);
  const newer = ahead && (await mayName(ahead, path)) ? ahead : undefined;
  if (!known.stored) return newer ? work(await derivedCopy(store, known, undefined, newer)) : undefined;
  return store.using(known.id, async (stored) => {
    if (!newer && !mayHaveChanged(stored.tree, path)) return undefined;
    const isOwn = !newer && !stored.tree.allNodes().some(({ head }) => head.imported);
    return work(isOwn ? { session: stored } : await derivedCopy(store, known, stored, newer));
  });
}

async function derivedCopy(
  store: SessionStore,
  { id, agent = '', workspace, source }: KnownSession,
  stored: Session | undefined,
  newer: string | undefined,
): Promise<Derived> {
  const blobs = new MemoryBlobs(new StoredBlobs(store.home));
  const header: Header = stored?.header ?? { ...store.newHeader({ workspace }), id };
  const copy = new UnimportedSession(header, agent, blobs);
  const { tree } = copy;
  if (stored) {
    for await (const entries of stored.source.entries(stored.tree.allNodes())) copy.addAll(entries);
    const leaf: Entry = {
      type: 'move',
      id: 'copied-leaf',
      parentId: null,
      time: 0,
      to: stored.tree.leafId,
      reason: '',
    };
    copy.addAll([...stored.tree.fileEntries.filter(({ type }) => type === 'files'), leaf]);
  }
  for await (const incoming of newer ? readForeign(newer, blobs, { only: id }) : []) {
    if (incoming.header.id !== id) continue;
    const entries: Entry[] = [];
    for await (const entry of incoming.entries) if (!tree.has(entry.id)) entries.push(entry);
    copy.addAll(entries);
    break;
  }

  const session = new Session(store.home, store.holderName, copy);
  const last = tree.allNodes().at(-1);
  const transcript = source?.path ?? header.importedFrom?.path;
  if (last) copy.addAll(await deriveFiles(session, last, { transcript, mayCopyDisk: true }));
  const timeline = await timelineOf(session, transcript);
  const edits = timeline.filter(isEdit);
  copy.addAll(await asStated(session, edits));
  return { session, renamesIn: declaredIn(edits) };
}

function declaredIn(edits: PlacedEdit[]): Map<Turn, Declared> {
  const byTurn = new Map<Turn, Map<string, string>>();
  for (const { node, path, movedTo } of edits) {
    if (!movedTo) continue;
    const sources = byTurn.get(node.turn) ?? new Map<string, string>();
    sources.set(movedTo, sources.get(path) ?? path).delete(path);
    byTurn.set(node.turn, sources);
  }
  return byTurn;
}

/** Deriving gives up a written text whose line ends are in doubt. Blame does not look at those, and takes it back. */
async function asStated(session: Session, edits: PlacedEdit[]): Promise<Entry[]> {
  const { steps } = historyOf(session.tree);
  const entries: Entry[] = [];
  for (const edit of edits) {
    if (!edit.hidesLineEnds || edit.isRead || typeof edit.after !== 'string') continue;
    const targetId = edit.node.head.id;
    const [change, ...others] = steps.get(targetId) ?? [];
    if (change?.path !== edit.path || others.length > 0) continue;
    const changes = [{ ...change, after: await session.blobs.put(Buffer.from(edit.after)) }];
    entries.push({
      type: 'files',
      id: uniqueEntryId(),
      parentId: targetId,
      time: 0,
      targetId,
      origin: 'derived',
      changes,
    });
  }
  return entries;
}
