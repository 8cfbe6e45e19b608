// Leaving a task's work on a git branch.
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, isExact, isSameState, stateAfter } from '../../tree/file-change';
import { enclosing } from '../../tree/snapshot';
import { previewOf, someOf } from '../../tree/text';
import { DiskReader } from '../../workspace/disk-reader';
import { commitFiles } from '../../workspace/git/commit';
import { isRepository } from '../../workspace/git/layout';
import { git } from '../../workspace/git/run';
import { statusOf } from '../../workspace/git/status';
import { hasChange, withChange } from '../../workspace/merge/file';
import { SnapshotContents } from '../../workspace/snapshot/contents';
import type { Work } from './work';

/**
 * What the user had not committed when the worktree began stays out of it, where it can be parted. `earlier` is the
 * session's work from before then. Resolves with the files in which the branch differs from the worktree.
 */
export async function commitToBranch(
  { top: root, changes, nested, blobs }: Work,
  earlier: FileChange[],
  name: string,
  message: string,
): Promise<string[]> {
  if (!isRepository(root)) throw new CoppiceError('This folder is no git repository, so it has no branches.');
  const isFree = await git(root, ['check-ref-format', `refs/heads/${name}`]).then(
    async () => !name.startsWith('-') && (await git(root, ['for-each-ref', `refs/heads/${name}`])) === '',
    () => false,
  );
  if (!isFree)
    throw new CoppiceError(`“${previewOf(name)}” cannot name a new git branch. Give another name.`);
  const { commit, differing, ignored } = await statusOf(root);
  const apart = new Set([...ignored, ...nested]);
  const unfit = changes.filter((it) => !isExact(it) || enclosing(apart, it.path) !== undefined);
  if (unfit.length > 0)
    throw new CoppiceError(
      `A branch cannot hold ${someOf(unfit.map(({ path }) => path))}, so nothing was done. Merge the worktree, or move those files first.`,
    );

  const isOpen = new Set(differing);
  const before = earlier.filter(({ path }) => isOpen.has(path));
  const own = changes.filter(({ path }) => isOpen.has(path));
  const committed = await new SnapshotContents(root, blobs).committed(
    '',
    commit,
    [...before, ...own].map(({ path }) => path),
  );
  const [files, disk] = [new Map<string, FileState>(), new DiskReader(root)];
  const made = (change: FileChange): Promise<FileState | undefined> =>
    withChange(blobs, files.get(change.path) ?? committed.get(change.path) ?? ABSENT, change);
  for (const change of before.filter(isExact)) {
    const now = await disk.read(change.path, blobs);
    const isThere = change.before === null ? now.content !== null : await hasChange(blobs, now, change);
    const state = isThere && (await made(change));
    if (state) files.set(change.path, state);
  }
  for (const change of own) files.set(change.path, (await made(change)) ?? stateAfter(change));
  for (const [path, state] of files)
    if (isSameState(state, committed.get(path) ?? ABSENT)) files.delete(path);
  if (files.size > 0) await commitFiles(root, files, message, blobs);
  await git(root, ['branch', name, 'HEAD']);
  return (await statusOf(root)).differing;
}
