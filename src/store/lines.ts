import { CoppiceError } from '../tree/errors';
import { LIMITS, megabytes } from '../tree/limits';

export const LF = 0x0a;

/** Receives `bytes[start, end)`, without the LF. The bytes are valid only during the call. */
export type LineHandler = (bytes: Buffer, start: number, end: number) => void;

/** Cuts a stream of chunks at the LF byte alone, so U+2028 in a message splits nothing. */
export class LineSplitter {
  private pending: Buffer[] = [];
  private pendingBytes = 0;

  push(chunk: Buffer, onLine: LineHandler): void {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      if (this.pendingBytes === 0) onLine(chunk, start, end);
      else {
        this.keep(chunk.subarray(0, end));
        const line = this.rest();
        onLine(line, 0, line.length);
      }
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  get hasRest(): boolean {
    return this.pendingBytes > 0;
  }

  /** Takes the bytes after the last LF. */
  rest(): Buffer {
    const bytes = Buffer.concat(this.pending);
    this.pending = [];
    this.pendingBytes = 0;
    return bytes;
  }

  private keep(bytes: Buffer): void {
    this.pendingBytes += bytes.length;
    if (this.pendingBytes > LIMITS.lineBytes) {
      throw new CoppiceError(`A line is longer than the limit of ${megabytes(LIMITS.lineBytes)}.`);
    }
    this.pending.push(Buffer.from(bytes));
  }
}
