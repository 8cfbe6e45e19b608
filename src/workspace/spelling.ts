// Windows and macOS open one file under names that differ in letter case, or in how an accent is encoded.
import { readdirSync } from 'node:fs';
import { groupBy } from '../tree/collections';
import { decodePaths, onDisk } from './byte-paths';

/** The groups of paths that such a system takes for one. */
export const twinsAmong = (paths: Iterable<string>): string[][] =>
  [...groupBy(new Set(paths), (path) => path.normalize().toLowerCase()).values()].filter(
    ({ length }) => length > 1,
  );

/** Whether each folder on the way lists the next name just as it is written here. */
export function isSpelledSo(root: string, path: string): boolean {
  const names = path.split('/');
  try {
    return names.every((name, depth) =>
      readdirSync(onDisk(root, names.slice(0, depth).join('/') || '.'), 'buffer')
        .map(decodePaths)
        .includes(name),
    );
  } catch {
    return false;
  }
}
