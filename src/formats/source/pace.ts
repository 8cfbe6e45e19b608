import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** Passes items on, letting the event loop run between them, and stops when cancelled. */
export async function* paced<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  let sliceStart = performance.now();
  for await (const item of items) {
    if (performance.now() - sliceStart > SLICE_MS) {
      await setImmediate();
      sliceStart = performance.now();
    }
    signal?.throwIfAborted();
    yield item;
  }
}

export function* slices(bytes: Buffer, size: number): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
