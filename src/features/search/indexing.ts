// Brings the index up to date with the sessions.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownSession } from '../../ingest/found/every-session';
import { factsOf, versionOf } from '../../ingest/found/naming';
import { lockFile } from '../../store/file-lock';
import type { Home } from '../../store/home';
import type { IndexedSession, ReadSummary, SearchIndex } from './index/search-index';
import { resourceLimits } from './threads';

const LOCK_POLL_MS = 200;
/** Each takes about 100 MB of memory. */
const MOST_THREADS = 3;
/** Less is read sooner than a thread starts. */
const BYTES_PER_THREAD = 8e6;

export interface Progress {
  done: number;
  total: number;
}

/** Sessions that several threads take one by one. */
export interface Backlog {
  sessions: KnownSession[];
  /** How many have been taken, in memory that the threads share. */
  taken: Int32Array;
}

interface UpdateOptions {
  list(): Promise<KnownSession[]>;
  onProgress(progress: Progress): void;
  /** The folder of the build, without which no other thread helps. */
  dist: string | undefined;
}

/** The newest come first, and each is searchable soon after it is read. Resolves with those that it has then. */
export async function updateIndex(
  home: Home,
  index: SearchIndex,
  options: UpdateOptions,
): Promise<Map<string, IndexedSession>> {
  let lock;
  while (!(lock = await lockFile(join(home.search, 'index.lock')))) await sleep(LOCK_POLL_MS);
  try {
    const sources = await options.list();
    const indexed = index.sessions();
    const listed = new Set(sources.map(({ id }) => id));
    for (const id of indexed.keys()) if (!listed.has(id) && indexed.delete(id)) index.remove(id);
    index.commit();

    // A file may become readable without changing.
    const sessions = sources.filter(
      (it) => indexed.get(it.id)?.stamp !== stampFor(it) || indexed.get(it.id)?.problem,
    );
    if (sessions.length === 0) return indexed;
    const backlog = { sessions, taken: new Int32Array(new SharedArrayBuffer(4)) };
    const { dist } = options;
    const helpers = dist ? Array.from({ length: helpersFor(sessions) }, () => help(dist, home, backlog)) : [];
    const own = workOff(home, index, backlog, (done) => options.onProgress({ done, total: sessions.length }));
    // Nobody may still be writing when the lock goes.
    for (const result of await Promise.allSettled([own, ...helpers]))
      if (result.status === 'rejected') throw result.reason;
    // That syncs and waits for readers, which the short log of a small update is not worth.
    if (bytesOf(sessions) > BYTES_PER_THREAD) index.emptyLog();
    return index.sessions();
  } finally {
    await lock.close();
  }
}

export async function workOff(
  home: Home,
  index: SearchIndex,
  { sessions, taken }: Backlog,
  onTaken?: (done: number) => void,
): Promise<void> {
  for (let done, session; (session = sessions[(done = Atomics.add(taken, 0, 1))]);) {
    onTaken?.(done);
    const { readPassages } = await import('./reading');
    const summary: ReadSummary = {};
    await index.replace(factsOf(session), readPassages(home, session, summary));
    index.stamp(session.id, stampFor(session), summary);
  }
  index.commit();
}

const bytesOf = (sessions: KnownSession[]): number =>
  sessions.reduce((sum, { stored, source }) => sum + (stored?.size ?? source?.bytes ?? 0), 0);

function helpersFor(sessions: KnownSession[]): number {
  const bytes = bytesOf(sessions);
  const threads = Math.min(MOST_THREADS, availableParallelism(), sessions.length, bytes / BYTES_PER_THREAD);
  return Math.max(0, Math.floor(threads) - 1);
}

async function help(dist: string, home: Home, backlog: Backlog): Promise<void> {
  const { Worker } = await import('node:worker_threads');
  const workerData = { root: home.root, backlog };
  await once(new Worker(join(dist, 'index-helper.cjs'), { workerData, resourceLimits }), 'exit');
}

/** A hit leads to its session's file, which is another once the agent has deleted its own. */
const stampFor = (session: KnownSession): string => `${versionOf(session)} ${session.source?.path}`;
