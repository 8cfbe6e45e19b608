import { setTimeout as sleep } from 'node:timers/promises';
import type { Surroundings } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { causeOf } from '../../tree/errors';
import { syncUnlessBusy } from './sync';

const SYNC_EVERY_MS = 15_000;

/** Syncs again and again until it is stopped. Every window does, and the lock lets one work at a time. */
export async function keepSyncing(
  store: SessionStore,
  surroundings: Surroundings,
  signal: AbortSignal,
  onFailure: (message: string) => void,
): Promise<void> {
  const failedStamps = new Map<string, string | undefined>();
  for (;;) {
    try {
      const report = await syncUnlessBusy(store, surroundings, { signal }, failedStamps);
      for (const { message } of report?.failures ?? []) onFailure(message);
    } catch (error) {
      if (!signal.aborted) onFailure(causeOf(error));
    }
    await sleep(SYNC_EVERY_MS, undefined, { signal, ref: false }).catch(() => undefined);
    if (signal.aborted) return;
  }
}
