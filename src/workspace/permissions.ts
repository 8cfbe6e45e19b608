// A file's kind and permissions, as a state has them.
import type { Stats } from 'node:fs';
import type { FileState } from '../tree/entries';

const [ALL, NO_EXECUTE, OWNER_EXECUTE] = [0o777, 0o666, 0o100];
/** Windows has no bits to go by. */
export const HAS_PERMISSIONS = process.platform !== 'win32';
const UMASK = HAS_PERMISSIONS ? process.umask() : 0;

export const USUAL_FOR_FOLDERS = ALL & ~UMASK;
export const usualFor = (mode: FileState['mode']): number =>
  (mode === 'executable' ? ALL : NO_EXECUTE) & ~UMASK;
export const permissionsIn = ({ mode }: Stats): number => (HAS_PERMISSIONS ? mode & ALL : USUAL_FOR_FOLDERS);

export function accessOf(stats: Stats): Pick<FileState, 'mode' | 'permissions'> {
  if (stats.isSymbolicLink()) return { mode: 'link' };
  if (!HAS_PERMISSIONS) return {};
  const mode = stats.mode & OWNER_EXECUTE ? 'executable' : 'file';
  return permissionsIn(stats) === usualFor(mode) ? { mode } : { mode, permissions: permissionsIn(stats) };
}
