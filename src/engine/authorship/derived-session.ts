// A session with its files worked out, in memory. To ask what it wrote imports and changes nothing.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { deriveFiles } from '../../ingest/derive/derive';
import type { KnownSession } from '../../ingest/found/every-session';
import { hookEntries } from '../../ingest/hook-records';
import { withKnownSession } from '../../ingest/open';
import { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { UnsavedSession } from '../../sessions/unsaved';
import { MemoryBlobs } from '../../store/blobs';
import type { Entry } from '../../tree/entries';
import { repositoryAround } from '../../workspace/git/layout';
import { entriesAbout } from '../files/for-fork';

/** `twin` stands in for its folder, where that is gone. */
export function withFiles<Result>(
  store: SessionStore,
  known: KnownSession,
  twin: string | undefined,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  return withKnownSession(store, known, async (session) => {
    const last = session.tree.allNodes().findLast(({ known }) => known.imported);
    if (!last) return work(session);
    const source =
      !known.stored && session.source instanceof UnsavedSession ? session.source : await copyOf(session);
    const copy = new Session(store.home, store.holderName, source);
    const { workspace, importedFrom } = session.header;
    const ownFolder = workspace && isAbsolute(workspace) && existsSync(workspace) ? workspace : twin;
    const sources = { transcript: known.source?.path ?? importedFrom?.path, ownFolder };
    const outer = ownFolder && repositoryAround(ownFolder);
    source.addAll(await deriveFiles(copy, copy.tree.node(last.id) ?? last, sources, outer));
    for await (const entries of hookEntries(store.home, copy)) source.addAll(entries);
    return work(copy);
  });
}

async function copyOf({ header, tree, source, blobs }: Session): Promise<UnsavedSession> {
  const copy = new UnsavedSession(header, new MemoryBlobs(blobs));
  const nodes = tree.allNodes();
  for await (const entries of source.entries(nodes)) copy.addAll(entries);
  const leaf: Entry = {
    type: 'move',
    id: 'copied-leaf',
    parentId: null,
    time: 0,
    to: tree.leafId,
    reason: '',
  };
  copy.addAll([...entriesAbout(tree, nodes), leaf]);
  return copy;
}
