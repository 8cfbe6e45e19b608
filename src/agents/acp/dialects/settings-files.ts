// Finding and reading a program's own settings, which Coppice never writes.
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { commonFolderOf, repositoryAround } from '../../../workspace/git/layout';
import { real } from '../../../workspace/paths';

/** Empty where there is none to read. The decoder drops a byte order mark. */
export const textAt = (path: string): Promise<string> =>
  readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => '',
  );

/** A folder and those above it, as far as `top`. */
export function foldersUp(folder: string, top?: string): string[] {
  const folders = [real(folder)];
  for (let last = real(folder); last !== top && last !== dirname(last);) folders.push((last = dirname(last)));
  return folders;
}

/** Under which a program may have noted the folder: itself, its repository, and that one's main worktree. */
export function namesOfProject(folder: string): string[] {
  const top = repositoryAround(real(folder));
  return [...new Set([real(folder), ...(top ? [top, dirname(commonFolderOf(top))] : [])])];
}
