import type { Home } from './home';
import { sweepIndexes } from './index-file';
import { sweepLocks } from './lock';
import { sweepScratch } from './temporary-files';
import { expireTrash } from './trash';
import { upgradeStore } from './upgrade';

/** Clears away what needs no journal read: old trash, and the leavings of dead processes. */
export async function tidy(home: Home): Promise<void> {
  // Nothing depends on it, and the next tidying tries again.
  for (const sweep of [upgradeStore, expireTrash, sweepScratch, sweepLocks, sweepIndexes])
    await sweep(home).catch(() => undefined);
}
