// Making the store smaller, with nothing lost. Each file is replaced whole, so it can be stopped at any moment.
import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ReadOptions } from '../../ingest/import/incoming';
import type { SessionStore } from '../../sessions/session-store';
import { StoredBlobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import { packJournal } from '../../store/shrink';
import { BusyError, ifMissing } from '../../tree/errors';
import { megabytes } from '../../tree/limits';
import { count } from '../../tree/text';

export interface Shrinking {
  /** In bytes, of the journals and the blobs. */
  before: number;
  after: number;
  /** Sessions that are open somewhere, and were left as they are. */
  held: number;
}

export async function shrink(
  store: SessionStore,
  { signal, onProgress }: ReadOptions = {},
): Promise<Shrinking> {
  const { home } = store;
  const [before, ids] = [await sizeOf(home), await home.sessionIds()];
  let held = 0;
  for (const [done, id] of ids.entries()) {
    signal?.throwIfAborted();
    onProgress?.(done / ids.length);
    await store
      .locked(id, () => packJournal(home, id))
      .catch((error: unknown) => {
        if (error instanceof BusyError) held++;
        else ifMissing(error);
      });
  }
  await new StoredBlobs(home).shrink();
  return { before, after: await sizeOf(home), held };
}

async function sizeOf({ sessions, blobs, deltas }: Home): Promise<number> {
  let size = 0;
  for (const folder of [sessions, blobs, deltas])
    for (const name of (await readdir(folder).catch(ifMissing)) ?? [])
      size += statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return size;
}

export const describeShrinking = ({ before, after, held }: Shrinking): string =>
  (after < before
    ? `Sessions and their files took ${megabytes(before)}, and now take ${megabytes(after)}.`
    : 'There was nothing to shrink.') +
  (held > 0 ? ` ${count(held, 'session is', 'sessions are')} open, and stayed as before.` : '');
