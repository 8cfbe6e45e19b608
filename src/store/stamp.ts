// What tells that a file has not been touched, as git does: any write, or change of its times, sets its ctime.
import { fstatSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** The coarsest steps of a file system's clock: of one that keeps fractions of a second, and of one that does not. */
const [TICK_MS, COARSE_TICK_MS] = [process.platform === 'win32' ? 20 : 10, 2000];

export interface Stamp {
  text: string;
  /** The clock has moved on since the last change, so the next one cannot get the same stamp. */
  isSettled: boolean;
  ageMs: number;
}

export function stampOf(file: FileHandle): Stamp {
  const { ino, size, mtimeMs, ctimeMs } = fstatSync(file.fd);
  const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  const ageMs = Date.now() - ctimeMs;
  return { text: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, isSettled: ageMs > tick, ageMs };
}

/** Whether the file keeps this stamp until it has settled. Only a fine clock's tick is waited for. */
export async function settlesWith(file: FileHandle, text: string): Promise<boolean> {
  const { ageMs } = stampOf(file);
  // A timer may end a millisecond early, and `Date.now` is up to one behind.
  if (ageMs <= TICK_MS) await sleep(TICK_MS + 2 - Math.max(0, Math.floor(ageMs)));
  const now = stampOf(file);
  return now.isSettled && now.text === text;
}
