// Where files have gone that are no longer at their paths.
import { posix } from 'node:path';
import { hashOf } from '../../store/blobs';
import type { FileState } from '../../tree/entries';
import { ABSENT, changeBetween } from '../../tree/file-change';
import type { Snapshot } from '../../tree/snapshot';
import { findRenames } from '../merge/renames';
import type { SnapshotContents } from './contents';

export type Rename = [from: string, to: string];

/** To read more new files than this would hold up a turn. Those with a name that is looked for come first. */
const MOST_READ = 500;

/** `missing` are files of `then`, as they last were, that `now` lacks. */
export async function renamesBetween(
  contents: SnapshotContents,
  then: Snapshot,
  now: Snapshot,
  missing: Map<string, FileState>,
): Promise<Rename[]> {
  if (missing.size === 0) return [];
  const names = new Set([...missing.keys()].map((path) => posix.basename(path)));
  const paths = [...(await contents.pathsBetween(then, now).catch(() => now.files.keys()))]
    .filter((path) => !missing.has(path) && !then.files.get(path)?.content)
    .sort((a, b) => Number(names.has(posix.basename(b))) - Number(names.has(posix.basename(a))));
  const come = await contents.changesBetween(then, now, new Set(paths.slice(0, MOST_READ)));
  // One empty file is like any other, so it tells of no rename.
  const gone = [...missing]
    .filter(([, { content }]) => content !== hashOf(Buffer.alloc(0)))
    .map(([path, state]) => changeBetween(path, state, ABSENT));
  const renames = await findRenames(contents.blobs, [
    ...gone,
    ...come.filter(({ before }) => before === null),
  ]);
  return [...renames].map(([to, from]) => [from, to]);
}
