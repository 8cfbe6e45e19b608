// Leaving a task's work on a git branch.
import type { FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, isExact, stateAfter } from '../../tree/file-change';
import { enclosing } from '../../tree/snapshot';
import { previewOf, someOf } from '../../tree/text';
import { DiskReader } from '../../workspace/disk-reader';
import { commitFiles } from '../../workspace/git/commit';
import { isRepository } from '../../workspace/git/layout';
import { git } from '../../workspace/git/run';
import { statusOf } from '../../workspace/git/status';
import { withChange } from '../../workspace/merge/file';
import { SnapshotContents } from '../../workspace/snapshot/contents';
import type { Work } from './work';

/**
 * What the user had not committed when the worktree began stays out of it, where it can be parted. `earlier` are the
 * files that the session changed before then. Resolves with the files in which the branch differs from the worktree.
 */
export async function commitToBranch(
  { top: root, changes, nested, blobs }: Work,
  earlier: string[],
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

  const open = changes.filter(({ path }) => differing.includes(path));
  const committed = await new SnapshotContents(root, blobs).committed(
    '',
    commit,
    open.map(({ path }) => path),
  );
  const files = new Map<string, FileState>();
  for (const change of open) {
    const alone = await withChange(blobs, committed.get(change.path) ?? ABSENT, change);
    files.set(change.path, alone ?? stateAfter(change));
  }
  const disk = new DiskReader(root);
  for (const path of earlier.filter((it) => differing.includes(it)))
    files.set(path, await disk.read(path, blobs));
  if (files.size > 0) await commitFiles(root, files, message, blobs);
  await git(root, ['branch', name, 'HEAD']);
  return (await statusOf(root)).differing;
}
