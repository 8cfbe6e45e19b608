// Where a repository lies, read from git's own files. No program starts, so the folder need not be trusted.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathWithin, real } from '../paths';

/** Empty where there is no such file. */
export function readGitFile(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
}

/** The path that one of git's pointer files holds. */
function pointerIn(file: string): string | undefined {
  const text = readGitFile(file);
  return text ? resolve(dirname(file), text.replace(/^gitdir:/, '').trim()) : undefined;
}

/** Of the working tree whose top this is. */
export const gitFolderOf = (top: string): string => pointerIn(join(top, '.git')) ?? join(top, '.git');

/** What all the worktrees of a repository share. */
export const commonFolderOf = (top: string): string =>
  pointerIn(join(gitFolderOf(top), 'commondir')) ?? gitFolderOf(top);

export const reflogOf = (top: string): string => join(gitFolderOf(top), 'logs', 'HEAD');

export const isRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) &&
  existsSync(join(gitFolderOf(folder), 'HEAD')) &&
  existsSync(join(commonFolderOf(folder), 'objects'));

/** The top of the working tree that a folder lies in. */
export function repositoryAround(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (isRepository(top)) return top;
    if (top === dirname(top)) return undefined;
  }
}

/** From the top of its working tree to a folder, with a closing slash. */
export function prefixOf(folder: string): string {
  const below = pathWithin(repositoryAround(folder) ?? folder, folder);
  return below ? `${below}/` : '';
}

/** The tops of all the working trees of a repository, its main one first. */
export function worktreesOf(top: string): string[] {
  const common = commonFolderOf(top);
  const list = join(common, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).map((name) =>
    pointerIn(join(list, name, 'gitdir')),
  );
  const tops = [common, ...linked].flatMap((git) =>
    git && basename(git) === '.git' ? real(dirname(git)) : [],
  );
  return [...new Set([...tops, top])];
}

/** Whether a folder lies in the same repository as `here`, but in another of its working trees. */
export function isInOtherWorktree(folder: string | null, here: string): boolean {
  const [own, top] = [folder, here].map((it) => it && existsSync(it) && repositoryAround(real(it)));
  return !!own && !!top && own !== top && worktreesOf(top).includes(own);
}
