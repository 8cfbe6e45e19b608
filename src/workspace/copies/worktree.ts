// A repository's copy: a detached worktree, with the files as the folder has them. Git's record of it is all that `.git` gains.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Pace } from '../../store/pace';
import { DiskReader } from '../disk-reader';
import { commonFolderOf, isRepository } from '../git/layout';
import { git, gitList } from '../git/run';
import { pathsFilteredBy, settingsOf, withoutFilters } from '../git/settings';
import { statusOf } from '../git/status';
import { trackedIn } from '../git/tracked';
import { clear, copyFile, copyListed, unignoredIn } from './plain-copy';

const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
/** Git reads every worktree's record when it changes one, and fails on one that is half made. */
const inTurn = pLimit(1);

export interface Repository {
  top: string;
  /** From `top` to the folder. */
  prefix: string;
}

/** Undefined unless the folder is part of a commit, as only then would a worktree hold it. */
export async function repositoryOf(folder: string): Promise<Repository | undefined> {
  const said = await git(folder, ['rev-parse', '--show-toplevel', '--show-prefix', 'HEAD:./']).catch(
    () => '',
  );
  const [top, prefix = ''] = said.split('\n');
  return top ? { top, prefix } : undefined;
}

/** Submodules and other repositories inside become worktrees too. `onNested` hears of each before it is made. */
export async function addWorktree(
  from: string,
  to: string,
  options: { signal: AbortSignal; onNested(folder: string): Promise<void> },
): Promise<void> {
  const { signal } = options;
  const [settings, status, tracked] = await Promise.all([settingsOf(from), statusOf(from), trackedIn(from)]);
  await inTurn(() => git(from, [...NO_HOOKS, 'worktree', 'add', '--detach', '--no-checkout', to, 'HEAD']));
  // A filter may need a key or a program that the copy lacks, so its files are copied instead.
  await git(to, [
    ...NO_HOOKS,
    ...withoutFilters(settings),
    'read-tree',
    '--reset',
    '-u',
    '--no-recurse-submodules',
    'HEAD',
  ]);

  const [source, copy] = [new DiskReader(from), new DiskReader(to)];
  const paths = new Set([
    ...status.differing,
    ...tracked.hidden,
    ...(await pathsFilteredBy(from, settings.filters)),
  ]);
  const pace = new Pace(signal);
  for (const path of await gitList(from, ['ls-files', '-z'])) {
    // Git calls a file clean whatever its line ends and permissions are.
    const [a, b] = [source.fileStat(path), copy.fileStat(path)];
    if (a?.size !== b?.size || a?.mode !== b?.mode) paths.add(path);
    if (pace.isDue) await pace.pause();
  }
  // Sorted, so that a file makes way before the folder that took its name is filled.
  for (const path of [...paths].sort()) {
    signal.throwIfAborted();
    if (source.fileStat(path)) await copyFile(from, to, path);
    else if (!source.isFolder(path) || copy.fileStat(path)) await clear(to, path);
  }

  for (const path of [...tracked.submodules, ...status.nested].filter((it) => source.isFolder(it))) {
    const folders = { from: join(from, path), to: join(to, path) };
    const isOwn = isRepository(folders.from);
    if ((isOwn && commonFolderOf(folders.from) === commonFolderOf(from)) || !(await clear(to, path)))
      continue;
    if (isOwn && (await repositoryOf(folders.from))) {
      await options.onNested(folders.from);
      await addWorktree(folders.from, folders.to, options);
    } else await copyListed(unignoredIn(folders.from), { ...folders, what: `${path} is`, signal });
  }
}

/** Makes git in a copy take a commit for its own. The files stay as they are. */
export async function moveHead(worktree: string, commit: string): Promise<void> {
  await git(worktree, [...NO_HOOKS, 'update-ref', '--no-deref', 'HEAD', commit]);
  await git(worktree, [...NO_HOOKS, 'read-tree', '--reset', '--no-recurse-submodules', 'HEAD']);
}

export async function repairWorktree(top: string, worktree: string): Promise<void> {
  await inTurn(() => git(top, ['worktree', 'repair', worktree])).catch(() => undefined);
}

/** Twice forced, since one that a crash left half made counts as locked. */
export async function removeWorktree(top: string, worktree: string): Promise<void> {
  await rm(worktree, { recursive: true, force: true, maxRetries: 3 });
  // The repository may be gone, or git never got as far as recording it.
  await inTurn(() => git(top, ['worktree', 'remove', '--force', '--force', worktree])).catch(() => undefined);
}
