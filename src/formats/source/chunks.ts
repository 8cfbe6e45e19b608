import { CoppiceError } from '../../tree/errors';
import { LIMITS, megabytes } from '../../tree/limits';

export type Chunks = AsyncIterable<Buffer>;
export type OnProgress = (fraction: number) => void;

export function checkSize(bytes: number, subject: string): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new CoppiceError(`${subject} larger than the limit of ${megabytes(LIMITS.fileBytes)}.`);
}

export function meter(total: number, onProgress?: OnProgress): (bytes: number) => void {
  let done = 0;
  return (bytes) => onProgress?.((done += bytes) / total);
}

export async function* counted(chunks: Chunks, onBytes: (bytes: number) => void): Chunks {
  for await (const chunk of chunks) {
    onBytes(chunk.length);
    yield chunk;
  }
}

/** For chunks whose memory is used again. */
export async function* copied(chunks: Chunks): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}
