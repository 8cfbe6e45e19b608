// A transcript's paths are anyone's words. Only those inside the session's folder are taken.
import { posix, win32 } from 'node:path';
import type { Edit } from '../../formats/edits/edit';

export const isWindowsPath = (path: string | null): boolean => /^([a-z]:|\\\\)/i.test(path ?? '');

/**
 * Gives an edit with its paths from the folder, or from one that is `levelsUp` above it. A move across the edge is
 * a deletion, or an unknown file.
 */
export function pathsFrom(folder: string | null, levelsUp = 0): (edit: Edit) => Edit[] {
  const paths = isWindowsPath(folder) ? win32 : posix;
  // Where the transcript names no folder, only relative paths are known to lie in it.
  const root = folder && paths.isAbsolute(folder) ? folder : `/${crypto.randomUUID()}`;
  const inside = (path: string): string | undefined => {
    const below = paths.relative(paths.join(root, '../'.repeat(levelsUp)), paths.resolve(root, path));
    const parts = below.split(/[\\/]/);
    const isOutside = ['', '~'].includes(parts[0] ?? '') || parts.includes('..') || isWindowsPath(below);
    if (isOutside || below.includes('\0') || parts.some((part) => /^\.git$/i.test(part))) return undefined;
    return below.split(paths.sep).join('/');
  };

  return (edit) => {
    const [path, movedTo] = [inside(edit.path), edit.movedTo && inside(edit.movedTo)];
    if (!path) return movedTo ? [{ path: movedTo, mayCreate: true }] : [];
    if (edit.movedTo && !movedTo) return [{ path, after: null }];
    return [{ ...edit, path, movedTo: movedTo === path ? undefined : movedTo }];
  };
}
