// A file that is stored compressed, and can still grow: one line of JSON, then frames of brotli.
import { fstatSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { brotliCompress, brotliDecompress, constants, crc32, createBrotliDecompress } from 'node:zlib';
import { slices } from './pace';
import { readAgain, readChunks, readRange } from './read';

/** Releases that read only format 1 refuse it by this line. */
const OPENING = Buffer.from('{"format":"coppice","version":2,"packing":"brotli"}\n');
export const OPENING_BYTES = OPENING.length;

/** A frame's head is its length, the length of what it holds, and the CRC-32 of that. */
const HEAD_BYTES = 12;
export const FRAME_BYTES = 4 << 20;
const params = { [constants.BROTLI_PARAM_QUALITY]: 3, [constants.BROTLI_PARAM_LGWIN]: 22 };

const SALVAGE_STEP = 256;
/** It is no JSON, so whoever reads the lines reports it. */
export const DAMAGE_MARK = Buffer.from('\n(damaged)\n');

export const ALTERED_CONTENT = 'Its compressed copy is damaged, so some of it may be missing or altered.';

export interface Frame {
  /** Where its compressed bytes lie in the file. */
  from: number;
  to: number;
  /** Where what it holds lies in the content. */
  start: number;
  end: number;
  sum: number;
}

export const startsPacked = (start: Buffer): boolean => start.subarray(0, OPENING_BYTES).equals(OPENING);

export const isPacked = (file: FileHandle): boolean => startsPacked(readAgain(file, 0, OPENING_BYTES));

/** The whole ones. A kill may have left part of another after them. */
export function framesIn(file: FileHandle): Frame[] {
  const { size } = fstatSync(file.fd);
  const frames: Frame[] = [];
  for (let at = OPENING_BYTES, start = 0; at + HEAD_BYTES <= size;) {
    const head = readAgain(file, at, at + HEAD_BYTES);
    const [from, to] = [at + HEAD_BYTES, at + HEAD_BYTES + head.readUInt32LE(0)];
    if (to > size || to === from) break;
    frames.push({ from, to, start, end: (start += head.readUInt32LE(4)), sum: head.readUInt32LE(8) });
    at = to;
  }
  return frames;
}

/** Undefined where it is damaged. */
export async function unpackFrame(file: FileHandle, { from, to, sum }: Frame): Promise<Buffer | undefined> {
  const options = { maxOutputLength: FRAME_BYTES, chunkSize: 1 << 20 };
  const bytes = await promisify(brotliDecompress)(await readRange(file, from, to), options).catch(() => null);
  return bytes && crc32(bytes) === sum ? bytes : undefined;
}

/** The content from an offset on. Of a frame that is damaged or cut short, it is what can be saved. */
export async function* unpacked(file: FileHandle, start = 0, onDamage?: () => void): AsyncGenerator<Buffer> {
  const frames = framesIn(file);
  for (const frame of frames.filter(({ end }) => end > start)) {
    const bytes = await unpackFrame(file, frame);
    if (!bytes) onDamage?.();
    yield (bytes ?? (await salvage(file, frame.from, frame.to))).subarray(Math.max(0, start - frame.start));
  }
  const [end, { size }] = [frames.at(-1)?.to ?? OPENING_BYTES, fstatSync(file.fd)];
  if (end < size) yield await salvage(file, Math.min(end + HEAD_BYTES, size), size);
}

async function salvage(file: FileHandle, from: number, to: number): Promise<Buffer> {
  const decoder = createBrotliDecompress({
    finishFlush: constants.BROTLI_OPERATION_FLUSH,
    chunkSize: SALVAGE_STEP,
  });
  const pieces: Buffer[] = [];
  let bytes = 0;
  // A fault drops what has not been taken yet, so each piece is taken as it comes.
  decoder.on('data', (piece: Buffer) => {
    pieces.push(piece);
    if ((bytes += piece.length) > FRAME_BYTES) decoder.destroy();
  });
  // It gives out what it has only when its input runs dry, so it is fed in small steps.
  const steps = slices(await readRange(file, from, Math.min(to, from + FRAME_BYTES)), SALVAGE_STEP);
  await pipeline(steps, decoder).catch(() => undefined);
  return Buffer.concat([...pieces, DAMAGE_MARK]);
}

/** What is wrong with a packed file, if anything. `mayGrow` allows for a frame that is being written. */
export async function damageIn(file: FileHandle, mayGrow = false): Promise<string | undefined> {
  if (!isPacked(file)) return 'Its start is overwritten.';
  const frames = framesIn(file);
  for (const frame of frames)
    if (!(await unpackFrame(file, frame)))
      return `Its compressed bytes are damaged, from byte ${frame.from} on.`;
  return mayGrow || (frames.at(-1)?.to ?? OPENING_BYTES) === fstatSync(file.fd).size
    ? undefined
    : 'It is cut short.';
}

/** Whether a file is packed, and some of it unpacks to other bytes than were stored. */
export async function isAltered(path: string): Promise<boolean> {
  const file = await open(path, 'r');
  try {
    return isPacked(file) && (await damageIn(file, true)) !== undefined;
  } finally {
    await file.close();
  }
}

/** Bytes to append to a packed file. */
export async function* asFrames(chunks: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
  const frameOf = async (bytes: Buffer): Promise<Buffer> => {
    const packed = await promisify(brotliCompress)(bytes, { params, chunkSize: 1 << 20 });
    const head = Buffer.alloc(HEAD_BYTES);
    [packed.length, bytes.length, crc32(bytes)].forEach((value, index) =>
      head.writeUInt32LE(value, 4 * index),
    );
    return Buffer.concat([head, packed]);
  };
  const waiting = Buffer.allocUnsafe(FRAME_BYTES);
  let length = 0;
  for await (const chunk of chunks) {
    for (let done = 0; done < chunk.length;) {
      const copied = chunk.copy(waiting, length, done);
      [done, length] = [done + copied, (length + copied) % FRAME_BYTES];
      if (length === 0) yield await frameOf(waiting);
    }
  }
  if (length > 0) yield await frameOf(waiting.subarray(0, length));
}

/** A whole packed file. */
export async function* packed(chunks: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
  yield OPENING;
  yield* asFrames(chunks);
}

/** A file's content from an offset on, whether it is packed or not. A chunk is valid until the next. */
export async function* contentIn(path: string, start = 0, onDamage?: () => void): AsyncGenerator<Buffer> {
  const file = await open(path, 'r');
  try {
    yield* isPacked(file) ? unpacked(file, start, onDamage) : readChunks(file, start);
  } finally {
    await file.close();
  }
}

export async function contentSizeOf(path: string): Promise<number> {
  const file = await open(path, 'r');
  try {
    return isPacked(file) ? (framesIn(file).at(-1)?.end ?? 0) : fstatSync(file.fd).size;
  } finally {
    await file.close();
  }
}
