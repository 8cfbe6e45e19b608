// A line's `sum` is two CRC-32s: of the bytes before that member, and of those after it. So a head is
// checked without its body. A line that has no sum is taken on trust.
import { crc32 } from 'node:zlib';

const OPENING = Buffer.from(',"sum":"');
const DIGITS = 8;
const BLANK_SUM = `${OPENING.toString()}${'0'.repeat(2 * DIGITS)}"`;
const MEMBER_BYTES = BLANK_SUM.length;
const [CLOSING_BRACE, QUOTE] = Buffer.from('}"');

// Inside a JSON string the quotes would be escaped, so this can only be a member's name.
export const BODY_KEY = Buffer.from(',"body":');

/** By byte. A sum with anything else in it matches nothing. */
const HEX_VALUES = Float64Array.from({ length: 256 }, (_, byte) => parseInt(String.fromCharCode(byte), 16));

const hex = (sum: number): string => sum.toString(16).padStart(DIGITS, '0');

/** One line, from a head's JSON and its body's. */
export function summedLine(head: string, body: string | undefined): Buffer {
  const rest = body === undefined ? '' : `,"body":${body}`;
  const line = Buffer.from(`${head.slice(0, -1)}${BLANK_SUM}${rest}}\n`);
  const sumAt = Buffer.byteLength(head) - 1;
  const sum = hex(crc32(line.subarray(0, sumAt))) + hex(crc32(line.subarray(sumAt + MEMBER_BYTES, -1)));
  line.write(sum, sumAt + OPENING.length, 'latin1');
  return line;
}

/** Where the sum starts in a head that ends at `cut`, or -1 if it has none. */
export function sumBefore(line: Buffer, cut: number): number {
  const start = cut - MEMBER_BYTES;
  if (start < 0 || line[cut - 1] !== QUOTE) return -1;
  for (let index = 0; index < OPENING.length; index++) if (line[start + index] !== OPENING[index]) return -1;
  return start;
}

function findSum(line: Buffer): number {
  const beforeBody = sumBefore(line, line.indexOf(BODY_KEY));
  return beforeBody === -1 && line.at(-1) === CLOSING_BRACE ? sumBefore(line, line.length - 1) : beforeBody;
}

function stated(line: Buffer, at: number): number {
  let sum = 0;
  for (let index = 0; index < DIGITS; index++)
    sum = 16 * sum + (HEX_VALUES[line[at + OPENING.length + index] ?? 0] ?? NaN);
  return sum;
}

export function isHeadIntact(line: Buffer, sumAt = findSum(line)): boolean {
  return sumAt === -1 || crc32(line.subarray(0, sumAt)) === stated(line, sumAt);
}

export function isIntact(line: Buffer): boolean {
  const sumAt = findSum(line);
  if (sumAt === -1) return true;
  return (
    isHeadIntact(line, sumAt) && crc32(line.subarray(sumAt + MEMBER_BYTES)) === stated(line, sumAt + DIGITS)
  );
}

/** For a file that other programs may edit. */
export function withoutSum(line: Buffer): Buffer {
  const sumAt = findSum(line);
  return sumAt === -1 ? line : Buffer.concat([line.subarray(0, sumAt), line.subarray(sumAt + MEMBER_BYTES)]);
}
