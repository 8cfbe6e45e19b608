// What tells that a file has not been touched, as git does: any write, or change of its times, sets its ctime.
import { fstatSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** The coarsest steps of a file system's clock: of one that keeps fractions of a second, and of one that does not. */
const [TICK_MS, COARSE_TICK_MS] = [20, 2000];

export interface Stamp {
  text: string;
  /** The clock has moved on since the last change, so the next one cannot get the same stamp. */
  isSettled: boolean;
}

export function stampOf(file: FileHandle): Stamp {
  const { ino, size, mtimeMs, ctimeMs } = fstatSync(file.fd);
  const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  return { text: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, isSettled: Date.now() - ctimeMs > tick };
}

/** Whether the file keeps this stamp until it has settled. Only a fine clock's tick is waited for. */
export async function settlesWith(file: FileHandle, text: string): Promise<boolean> {
  if (!stampOf(file).isSettled) await sleep(TICK_MS + 1);
  const now = stampOf(file);
  return now.isSettled && now.text === text;
}
