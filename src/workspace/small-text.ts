import { readFileSync, type Stats, statSync } from 'node:fs';

const MOST_BYTES = 512 * 1024;

/** A conversation may name anything as a path, so no failure is news. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined for what is missing, unreadable, large or no regular file. Windows tools write UTF-16. */
export function smallText(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  } catch {
    return undefined;
  }
}
