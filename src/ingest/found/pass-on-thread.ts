// The owner's side of `worker.ts`.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Surroundings } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { causeOf, CoppiceError } from '../../tree/errors';
import type { ReadOptions } from '../import/incoming';
import type { SyncReport } from './tally';

export interface Assignment {
  home: string;
  surroundings: Surroundings;
  failedStamps: Map<string, string>;
}

export type Reply =
  | { type: 'progress'; fraction: number }
  | { type: 'done'; report: SyncReport; failedStamps: Map<string, string> };

/** Left to itself, the engine lets 100 MB of garbage wait. */
const resourceLimits = { maxYoungGenerationSizeMb: 32 };

export async function passOnThread(
  script: string,
  store: SessionStore,
  surroundings: Surroundings,
  { signal, onProgress, failedStamps = new Map() }: ReadOptions & Partial<Pick<Assignment, 'failedStamps'>>,
): Promise<SyncReport> {
  signal?.throwIfAborted();
  const workerData: Assignment = {
    home: store.home.root,
    surroundings: { ...surroundings, env: { ...surroundings.env } },
    failedStamps,
  };
  const worker = new Worker(script, { workerData, resourceLimits });
  let report: SyncReport | undefined;
  worker.on('message', (reply: Reply) => {
    if (reply.type === 'progress') return onProgress?.(reply.fraction);
    report = reply.report;
    for (const [path, stamp] of reply.failedStamps) failedStamps.set(path, stamp);
  });
  const stop = (): void => worker.postMessage('stop');
  signal?.addEventListener('abort', stop);
  const failure = await once(worker, 'exit').catch((error: unknown) => error);
  signal?.removeEventListener('abort', stop);
  store.changes.fire();
  signal?.throwIfAborted();
  if (report) return report;
  throw new CoppiceError(`The sync stopped: ${causeOf(failure)}`, { cause: failure });
}
