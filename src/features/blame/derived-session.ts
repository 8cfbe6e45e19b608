// A session with its files worked out, in memory. To ask who wrote a line imports and changes nothing.
import { isAbsolute } from 'node:path';
import { deriveFiles } from '../../ingest/derive/derive';
import type { KnownSession } from '../../ingest/found/every-session';
import { fileAhead } from '../../ingest/found/sources';
import { readForeign } from '../../ingest/import/incoming';
import { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { UnsavedSession } from '../../sessions/unsaved';
import { MemoryBlobs, StoredBlobs } from '../../store/blobs';
import type { Entry, Header } from '../../tree/entries';
import { repositoryAround } from '../../workspace/git/layout';
import { type Clue, mayHaveChanged, mayHold } from './candidates';

/** Undefined where it has plainly changed no file that is wanted. */
export async function withFiles<Result>(
  store: SessionStore,
  known: KnownSession,
  clue: Clue,
  work: (session: Session) => Promise<Result>,
): Promise<Result | undefined> {
  const ahead = await fileAhead(store.home, known);
  const newer = ahead && (await mayHold(ahead, clue.words)) ? ahead : undefined;
  if (!known.stored) return newer ? work(await derivedCopy(store, known, undefined, newer)) : undefined;
  return store.using(known.id, async (stored) => {
    if (!newer && !(await mayHaveChanged(stored.tree, store.home.journal(known.id), clue))) return undefined;
    const isOwn = !newer && !stored.tree.allNodes().some(({ head }) => head.imported);
    return work(isOwn ? stored : await derivedCopy(store, known, stored, newer));
  });
}

async function derivedCopy(
  store: SessionStore,
  { id, workspace, source }: KnownSession,
  stored: Session | undefined,
  newer: string | undefined,
): Promise<Session> {
  const blobs = new MemoryBlobs(new StoredBlobs(store.home));
  const header: Header = stored?.header ?? { ...store.newHeader({ workspace }), id };
  const copy = new UnsavedSession(header, blobs);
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
  const outer =
    header.workspace && isAbsolute(header.workspace) ? repositoryAround(header.workspace) : undefined;
  if (last) copy.addAll(await deriveFiles(session, last, { transcript, mayCopyDisk: true }, outer));
  return session;
}
