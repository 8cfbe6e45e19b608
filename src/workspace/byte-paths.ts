// A file's name is bytes. In one that is not UTF-8, each byte past ASCII stands as half a surrogate pair.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';

const FIRST_STAND_IN = 0xdc00;

/** For a path, or for what git prints with NULs between paths. */
export function decodePaths(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[^/\0]+/g, (part) => {
    const name = Buffer.from(part, 'latin1');
    if (isUtf8(name)) return name.toString();
    return part.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(FIRST_STAND_IN + byte.charCodeAt(0)));
  });
}

export function encodePaths(text: string): Buffer {
  const parts = text.split(/(\p{Surrogate})/u);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0)) : Buffer.from(part))),
  );
}

/** What to give the file system for a path below a folder. */
export const onDisk = (folder: string, path: string): string | Buffer =>
  path.isWellFormed() ? join(folder, path) : encodePaths(join(folder, path));
