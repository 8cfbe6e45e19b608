// A project is its folders, all that lies below them, and the same in their git worktrees.
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { repositoryAround } from '../../workspace/capture/git';

/** Tells whether a session's folder belongs to the project of these folders. */
export async function projectOf(folders: string[]): Promise<(workspace: string | null) => boolean> {
  const starts = [...new Set([...folders, ...(await twinsOf(folders))].map(asPrefix))];
  return (workspace) => {
    const path = workspace ? asPrefix(workspace) : '';
    return starts.some((start) => path.startsWith(start));
  };
}

/** The folders with their links followed, as an agent may record them, and in each git worktree. */
export async function twinsOf(folders: string[]): Promise<string[]> {
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)));
  return [...real, ...(await Promise.all(real.map(inEveryWorktree))).flat()];
}

function asPrefix(folder: string): string {
  const path = join(folder, sep).normalize();
  return process.platform === 'win32' ? path.toLowerCase() : path;
}

/** Read from git's own files, since no program may start in a workspace that is not trusted. */
async function inEveryWorktree(folder: string): Promise<string[]> {
  const root = repositoryAround(folder);
  if (!root) return [];
  const own = (await pathIn(join(root, '.git'))) ?? join(root, '.git');
  const common = (await pathIn(join(own, 'commondir'))) ?? own;
  const names = await readdir(join(common, 'worktrees')).catch(() => []);
  const linked = await Promise.all(names.map((name) => pathIn(join(common, 'worktrees', name, 'gitdir'))));
  return [common, ...linked].flatMap((git) =>
    git && basename(git) === '.git' ? join(dirname(git), relative(root, folder)) : [],
  );
}

/** The path that one of git's pointer files holds. */
async function pathIn(file: string): Promise<string | undefined> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) return undefined;
  const text = await readFile(file, 'utf8').catch(() => '');
  return text ? resolve(dirname(file), text.replace(/^gitdir:/, '').trim()) : undefined;
}
