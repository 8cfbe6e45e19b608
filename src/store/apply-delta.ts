// Reads Fossil's delta format. The library that writes it reads it a byte at a time, which takes 60 ms a megabyte.

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz~';

const numberOf = (digits: string): number =>
  digits.split('').reduce((sum, digit) => sum * DIGITS.length + DIGITS.indexOf(digit), 0);

/** A damaged delta gives other bytes, so check their hash. */
export function applyDelta(base: Buffer, delta: Buffer): Buffer {
  const text = delta.toString('latin1');
  // After a line with the size, each step copies `LENGTH@OFFSET,` from the base, or has `LENGTH:` and its own bytes.
  const step = /([\w~]+)(?:@([\w~]+),|:)/y;
  step.lastIndex = text.indexOf('\n') + 1;
  const pieces: Buffer[] = [];
  for (let match; (match = step.exec(text));) {
    const [, digits = '', offset] = match;
    const [length, start] = [numberOf(digits), offset ? numberOf(offset) : step.lastIndex];
    pieces.push((offset ? base : delta).subarray(start, start + length));
    if (!offset) step.lastIndex += length;
  }
  return Buffer.concat(pieces);
}
