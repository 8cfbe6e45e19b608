// The editor's searches run on this thread, since SQLite blocks the one that calls it.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Surroundings } from '../../formats/reader';
import { SessionStore } from '../../sessions/session-store';
import { Home } from '../../store/home';
import type { Query } from './index/query';
import { type Results, Searcher } from './searcher';

export type Request =
  | { type: 'refresh'; surroundings: Surroundings | undefined }
  /** It ends the search before it, as does `stop`. */
  | { type: 'search'; serial: number; query: Query; limit: number }
  | { type: 'stop' }
  | { type: 'propose'; sessionId: string; query: Query; port: MessagePort };

export type Reply = { type: 'results'; serial: number; results: Results } | { type: 'refreshed' };

const searcher = new Searcher(new SessionStore(new Home(workerData as string), 'a search'), __dirname);
const reply = (message: Reply): void => parentPort?.postMessage(message);
let searching = new AbortController();

async function answer(request: Request): Promise<void> {
  if (request.type === 'refresh') {
    await searcher.refresh(request.surroundings);
    return reply({ type: 'refreshed' });
  }
  if (request.type === 'propose')
    return request.port.postMessage(searcher.turnsIn(request.sessionId, request.query));
  searching.abort();
  if (request.type === 'stop') return;
  const { signal } = (searching = new AbortController());
  // Of the keys that were typed during a slow search, only the last is worth one.
  await new Promise(setImmediate);
  for await (const results of searcher.search(request.query, request.limit, signal))
    reply({ type: 'results', serial: request.serial, results });
}

// A failure ends the thread, and reaches its owner as an error.
parentPort?.on('message', (request: Request) => void answer(request));
