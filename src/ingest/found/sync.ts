import type { FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Surroundings } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { lockFile } from '../../store/file-lock';
import { Pass, type PassOptions } from './pass';
import type { SyncReport } from './tally';

const LOCK_RETRY_MS = 200;

const tryLock = (store: SessionStore): Promise<FileHandle | undefined> =>
  lockFile(join(store.home.sources, 'sync.lock'));

/** Imports what is new from every agent's folders. It waits for another process that is doing so. */
export async function syncSessions(
  store: SessionStore,
  surroundings: Surroundings,
  options: PassOptions = {},
): Promise<SyncReport> {
  for (;;) {
    const report = await syncUnlessBusy(store, surroundings, options);
    if (report) return report;
    await sleep(LOCK_RETRY_MS);
    options.signal?.throwIfAborted();
  }
}

export async function syncUnlessBusy(
  store: SessionStore,
  surroundings: Surroundings,
  options: PassOptions,
): Promise<SyncReport | undefined> {
  const lock = await tryLock(store);
  return lock && new Pass(store, options).run(surroundings).finally(() => lock.close());
}
