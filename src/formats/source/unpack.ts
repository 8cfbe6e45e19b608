// A file's bytes, whether it is plain, packed by Coppice, zstd or the zip of a data export.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { paced, slices } from '../../store/pace';
import { ALTERED_CONTENT, contentIn, contentSizeOf, OPENING_BYTES, startsPacked } from '../../store/packed';
import { CoppiceError, NotASessionError } from '../../tree/errors';
import { checkSize, type Chunks, counted, meter, type OnProgress } from './chunks';

export interface Content {
  isPlain?: true;
  /** Starts a reading. It gives one part, or one for each shard of an export. */
  parts(onProgress?: OnProgress): AsyncIterable<Chunks> | Iterable<Chunks>;
  /** Refuses what unpacks past the limit, far sooner than parsing it would. */
  checkSize(signal?: AbortSignal): Promise<void>;
}

const ZSTD = /^(28b52ffd|5.2a4d18)/;
const ZIP = /^504b(0304|0506)/;
const UTF_16 = /^(fffe|feff)/;
/** Four bytes of zstd can stand for 128 KB, so it is fed in small steps. */
const ZSTD_STEP = 128;
const ZSTD_HEADER_BYTES = 18;
const READ_BYTES = 256 * 1024;

/** `offset` is where a plain file's readings start. */
export async function contentOf(
  path: string,
  offset = 0,
  onWarning?: (message: string) => void,
): Promise<Content> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new CoppiceError('It is a folder, not a session file.');
  if (!stats.isFile()) throw new CoppiceError('It is not a regular file.');
  if (stats.size === 0) throw new NotASessionError('The file is empty.');
  checkSize(stats.size, 'The file is');

  const start = await buffer(createReadStream(path, { end: OPENING_BYTES - 1 }));
  if (startsPacked(start)) return packedContent(path, offset, () => onWarning?.(ALTERED_CONTENT));
  const magic = start.toString('hex');
  if (UTF_16.test(magic)) throw new CoppiceError('The file is UTF-16 text. Save it as UTF-8.');
  if (ZIP.test(magic)) {
    const { unzip } = await import('./zip');
    return { parts: (onProgress) => unzip(path, onProgress), checkSize: () => Promise.resolve() };
  }

  // What an agent appends meanwhile is left for the next reading.
  const bytes = (onProgress?: OnProgress): Chunks =>
    counted(
      createReadStream(path, { start: offset, end: stats.size - 1, highWaterMark: READ_BYTES }),
      meter(stats.size - offset, onProgress),
    );
  if (!ZSTD.test(magic))
    return { isPlain: true, parts: (onProgress) => [bytes(onProgress)], checkSize: () => Promise.resolve() };
  checkSize(declaredSize(start), 'Unpacked, the file is');
  let checked: Promise<void> | undefined;
  return {
    parts: (onProgress) => [unzstd(bytes(onProgress))],
    checkSize: (signal) => (checked ??= finished(Readable.from(paced(unzstd(bytes()), signal)).resume())),
  };
}

async function packedContent(path: string, offset: number, onDamage: () => void): Promise<Content> {
  const size = await contentSizeOf(path);
  checkSize(size, 'Unpacked, the file is');
  async function* bytes(): Chunks {
    for await (const frame of contentIn(path, offset, onDamage)) yield* slices(frame, READ_BYTES);
  }
  return {
    isPlain: true,
    parts: (onProgress) => [counted(bytes(), meter(size - offset, onProgress))],
    checkSize: () => Promise.resolve(),
  };
}

/** A zstd frame may state its size, and takes eight bytes for one of 4 GB or more. Any other gives 0. */
function declaredSize(header: Buffer): number {
  const flags = header[4] ?? 0;
  if (header[0] !== 0x28 || flags >> 6 !== 3 || header.length < ZSTD_HEADER_BYTES) return 0;
  const [window, dictionary] = [flags & 0x20 ? 0 : 1, [0, 1, 2, 4][flags & 3] ?? 0];
  return Number(header.readBigUInt64LE(5 + window + dictionary));
}

async function* unzstd(chunks: Chunks): Chunks {
  const { Decompress } = await import('fzstd');
  const blocks: Buffer[] = [];
  let unpacked = 0;
  const decoder = new Decompress((block) => {
    checkSize((unpacked += block.length), 'Unpacked, the file is');
    blocks.push(Buffer.from(block));
  });
  for await (const chunk of chunks) {
    for (const step of slices(chunk, ZSTD_STEP)) {
      decoder.push(step);
      while (blocks.length > 0) yield* blocks.splice(0);
    }
  }
  decoder.push(new Uint8Array(), true);
  yield* blocks;
}
