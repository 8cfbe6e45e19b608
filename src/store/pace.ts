import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** The first use of `performance` loads modules that a command has no other need for. */
const now = (): number => process.uptime() * 1000;

/** Tells a long loop when to let the event loop run, and stops it when cancelled. */
export class Pace {
  private sliceStart = now();

  constructor(private readonly signal?: AbortSignal) {}

  get isDue(): boolean {
    return this.signal?.aborted || now() - this.sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    this.sliceStart = now();
  }
}

let lastSlot = Promise.resolve();

/** Each caller gets a round of the event loop to itself, so that heavy steps of several sessions do not add up. */
export const ownSlot = (): Promise<void> => (lastSlot = lastSlot.then(() => setImmediate()));

/** Passes items on, letting the event loop run between them, and stops when cancelled. */
export async function* paced<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  const pace = new Pace(signal);
  for await (const item of items) {
    if (pace.isDue) await pace.pause();
    yield item;
  }
}

export function* slices(bytes: Buffer, size: number): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
