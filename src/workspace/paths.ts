import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

/** From a folder to a path in it, with forward slashes. Empty for the folder itself, and undefined outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const below = relative(folder, path);
  return below.split(sep)[0] === '..' || isAbsolute(below) ? undefined : below.split(sep).join('/');
}

/** With every link followed, if it exists. */
export const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
