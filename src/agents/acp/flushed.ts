// Agents write their files a moment after they have answered.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
const QUIET_MS = { withEnding: 1500, without: 300 };
const LONGEST_WAIT_MS = 5000;

export const sizeOf = async (file: string | undefined): Promise<number> =>
  file === undefined ? 0 : ((await stat(file).catch(() => undefined))?.size ?? 0);

/** Waits until the file holds the reply's `ending` past `from`, or has stopped growing. */
export async function whenFlushed(
  find: () => Promise<string | undefined>,
  from: number,
  ending: string,
): Promise<string | undefined> {
  const sought = JSON.stringify(ending.trim().replace(/^[\uDC00-\uDFFF]/, '')).slice(1, -1);
  const timeouts = sought ? QUIET_MS.withEnding : QUIET_MS.without;
  const start = Date.now();
  let [seen, grewAt] = [from, start];
  let file: string | undefined;
  for (;;) {
    file ??= await find();
    const size = await sizeOf(file);
    if (file && size > seen) {
      [seen, grewAt] = [size, Date.now()];
      const added = sought && (await text(createReadStream(file, { start: from })));
      if (added.endsWith('\n') && added.includes(sought)) return file;
    }
    if (Date.now() - grewAt > timeouts || Date.now() - start > LONGEST_WAIT_MS) return file;
    await sleep(file ? POLL_MS : 4 * POLL_MS);
  }
}
