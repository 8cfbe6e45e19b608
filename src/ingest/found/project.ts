// A project is its folders, all that lies below them, and the same in their git worktrees.
import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { commonFolderOf, pointerIn, repositoryAround } from '../../workspace/git/layout';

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
  const common = commonFolderOf(root);
  const names = await readdir(join(common, 'worktrees')).catch(() => []);
  const linked = names.map((name) => pointerIn(join(common, 'worktrees', name, 'gitdir')));
  return [common, ...linked].flatMap((git) =>
    git && basename(git) === '.git' ? join(dirname(git), relative(root, folder)) : [],
  );
}
