// Positioned reads in pieces of about a megabyte, so that no caller holds the event loop for long.
import type { FileHandle } from 'node:fs/promises';

const CHUNK_BYTES = 1 << 20;
/** Reading through a gap of this size is cheaper than another system call. */
const GAP_BYTES = 1 << 16;

/** Shorter than asked for only at the end of the file. */
export async function readRange(
  file: FileHandle,
  start: number,
  end: number,
  into: Buffer = Buffer.allocUnsafe(end - start),
): Promise<Buffer> {
  let done = 0;
  while (start + done < end) {
    const { bytesRead } = await file.read(into, done, end - start - done, start + done);
    if (bytesRead === 0) break;
    done += bytesRead;
  }
  return into.subarray(0, done);
}

/** A chunk is valid until the next is asked for: two buffers take turns, one read while the other is used. */
export async function* readChunks(file: FileHandle, start: number, end?: number): AsyncGenerator<Buffer> {
  const stop = end ?? (await file.stat()).size;
  const size = Math.max(0, Math.min(CHUNK_BYTES, stop - start));
  const buffers: Buffer[] = [];
  const read = (position: number): Promise<Buffer> => {
    const into = buffers.length === 2 ? buffers.shift() : undefined;
    buffers.push(into ?? Buffer.allocUnsafe(size));
    const chunk = readRange(file, position, Math.min(position + size, stop), buffers.at(-1));
    // A read ahead may fail before anyone awaits it.
    chunk.catch(() => undefined);
    return chunk;
  };

  let ahead = start < stop ? read(start) : undefined;
  for (let position = start + size; ahead; position += size) {
    const chunk = await ahead;
    ahead = position < stop ? read(position) : undefined;
    yield chunk;
  }
}

/** Gives the same memory each time, if it is large enough: fresh megabytes keep the garbage collector busy. */
export function reusedBuffer(): (size: number) => Buffer {
  let buffer = Buffer.alloc(0);
  return (size) => {
    if (buffer.length < size) buffer = Buffer.allocUnsafe(Math.max(size, Math.min(2 * size, CHUNK_BYTES)));
    return buffer.subarray(0, size);
  };
}

/** The bytes of each span, in order, valid until the next batch. Spans that lie close together share a read. */
export async function* readSpans(
  file: FileHandle,
  seqs: number[],
  spanOf: (seq: number) => { start: number; end: number },
): AsyncGenerator<{ seq: number; bytes: Buffer }[]> {
  let group: { seq: number; start: number; end: number }[] = [];
  let from = 0;
  let to = 0;
  const bufferOf = reusedBuffer();
  const readGroup = async (): Promise<{ seq: number; bytes: Buffer }[]> => {
    const bytes = await readRange(file, from, to, bufferOf(to - from));
    return group.map(({ seq, start, end }) => ({ seq, bytes: bytes.subarray(start - from, end - from) }));
  };

  for (const seq of seqs) {
    const { start, end } = spanOf(seq);
    if (group.length > 0 && (start < to || start - to > GAP_BYTES || end - from > CHUNK_BYTES)) {
      yield await readGroup();
      group = [];
    }
    if (group.length === 0) from = start;
    to = end;
    group.push({ seq, start, end });
  }
  if (group.length > 0) yield await readGroup();
}
