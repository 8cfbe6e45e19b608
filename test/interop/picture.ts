import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

const SIDE = 64;

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A real PNG, as the agents decode what they are given, and one that does not pack down to nothing. */
export function noisyPicture(): Buffer {
  const row = (_, y) => Buffer.concat([Buffer.of(0), createHash('sha512').update(String(y)).digest()]);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.of(0, 0, 0, SIDE, 0, 0, 0, SIDE, 8, 0, 0, 0, 0)),
    chunk('IDAT', deflateSync(Buffer.concat(Array.from({ length: SIDE }, row)))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
