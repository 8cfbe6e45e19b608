// Positioned reads in pieces of about a megabyte, so that no caller holds the event loop for long.
import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';

const CHUNK_BYTES = 1 << 20;
/** Reading through a gap of this size is cheaper than another trip through the thread pool. */
const GAP_BYTES = 1 << 18;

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

/** For a few bytes that were read a moment ago, which is quicker than a trip through the thread pool. */
export function readAgain(file: FileHandle, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  return bytes.subarray(0, readSync(file.fd, bytes, 0, bytes.length, start));
}

/** A chunk is valid until the next is asked for: two buffers take turns, one read while the other is used. */
export async function* readChunks(file: FileHandle, start: number, end?: number): AsyncGenerator<Buffer> {
  const stop = end ?? (await file.stat()).size;
  const size = Math.max(0, Math.min(CHUNK_BYTES, stop - start));
  const buffers: Buffer[] = [];
  const read = (position: number): Promise<Buffer> => {
    const into = buffers.length === 2 ? buffers.shift() : undefined;
    const buffer = into ?? Buffer.allocUnsafe(size);
    buffers.push(buffer);
    const chunk = readRange(file, position, Math.min(position + size, stop), buffer);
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
    if (buffer.length < size) buffer = Buffer.allocUnsafe(size + Math.min(size, CHUNK_BYTES));
    return buffer.subarray(0, size);
  };
}

type Range = { start: number; end: number };
type Batch = { seq: number; bytes: Buffer }[];

/** The bytes of each span, in order, valid until the next batch. That is read while this one is used. */
export async function* readSpans(
  file: FileHandle,
  seqs: number[],
  spanOf: (seq: number) => Range,
  batchBytes = CHUNK_BYTES,
): AsyncGenerator<Batch> {
  const buffers = [reusedBuffer(), reusedBuffer()] as const;
  const read = async (group: Group, bufferOf: (size: number) => Buffer): Promise<Batch> => {
    const { start: from, end: to, spans } = group;
    const bytes = await readRange(file, from, to, bufferOf(to - from));
    return spans.map(({ seq, start, end }) => ({ seq, bytes: bytes.subarray(start - from, end - from) }));
  };

  let ahead: Promise<Batch> | undefined;
  let count = 0;
  for (const group of groupsOf(seqs, spanOf, batchBytes)) {
    const batch = await ahead;
    ahead = read(group, buffers[count++ % 2 ? 1 : 0]);
    // A read ahead may fail before anyone awaits it.
    ahead.catch(() => undefined);
    if (batch) yield batch;
  }
  if (ahead) yield await ahead;
}

type Group = Range & { spans: (Range & { seq: number })[] };

/** Spans that lie close together share a read. */
function* groupsOf(seqs: number[], spanOf: (seq: number) => Range, mostBytes: number): Generator<Group> {
  let group: Group | undefined;
  for (const seq of seqs) {
    const { start, end } = spanOf(seq);
    if (group && (start < group.end || start - group.end > GAP_BYTES || end - group.start > mostBytes)) {
      yield group;
      group = undefined;
    }
    group ??= { start, end, spans: [] };
    group.end = end;
    group.spans.push({ seq, start, end });
  }
  if (group) yield group;
}
