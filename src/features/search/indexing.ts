// Brings the index up to date with the sessions.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownSession } from '../../ingest/found/every-session';
import { factsOf, versionOf } from '../../ingest/found/sources';
import { lockFile } from '../../store/file-lock';
import type { Home } from '../../store/home';
import type { ReadSummary, SearchIndex } from './index/search-index';
import { readPassages } from './reading';

const LOCK_POLL_MS = 200;

export interface Progress {
  done: number;
  total: number;
}

/** The newest come first, and each is searchable as soon as it is read. */
export async function updateIndex(
  home: Home,
  index: SearchIndex,
  list: () => Promise<KnownSession[]>,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  let lock;
  while (!(lock = await lockFile(join(home.search, 'index.lock')))) await sleep(LOCK_POLL_MS);
  try {
    const sources = await list();
    const indexed = index.sessions();
    const listed = new Set(sources.map(({ id }) => id));
    for (const id of indexed.keys()) if (!listed.has(id)) index.remove(id);

    // A file may become readable without changing.
    const stale = sources.filter(
      (it) => indexed.get(it.id)?.stamp !== stampFor(it) || indexed.get(it.id)?.problem,
    );
    for (const [done, source] of stale.entries()) {
      onProgress({ done, total: stale.length });
      const summary: ReadSummary = {};
      await index.replace(factsOf(source), readPassages(home, source, summary));
      index.stamp(source.id, stampFor(source), summary);
    }
    index.commit();
  } finally {
    await lock.close();
  }
}

/** A hit leads to its session's file, which is another once the agent has deleted its own. */
const stampFor = (session: KnownSession): string => `${versionOf(session)} ${session.source?.path}`;
