// A change of a text file in parts, so that some can be made and others not.
import type { Blobs } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { stateAfter, stateBefore } from '../../tree/file-change';
import { storeText, textOf } from '../../workspace/merge/file';
import { type Hunk, hunksBetween, joinLines, splitLines, withHunks } from '../../workspace/merge/hunks';

/** `lines` are those before the change. Undefined unless both sides are text. */
export async function hunksOf(
  blobs: Blobs,
  change: FileChange,
): Promise<{ lines: string[]; hunks: Hunk[] } | undefined> {
  const [before, after] = await Promise.all(
    [stateBefore(change), stateAfter(change)].map((it) => textOf(blobs, it)),
  );
  if (before === undefined || after === undefined) return undefined;
  const lines = splitLines(before);
  return { lines, hunks: hunksBetween(lines, splitLines(after)) };
}

/** `wanted` are places in the list of its hunks. With none given, it is the whole change. */
export async function withOnlyHunks<Change extends FileChange>(
  blobs: Blobs,
  change: Change,
  wanted: number[] | undefined,
): Promise<Change> {
  const parts = wanted && (await hunksOf(blobs, change));
  if (!parts) return change;
  const chosen = parts.hunks.filter((_, index) => wanted.includes(index));
  return withThese(blobs, change, parts.lines, chosen);
}

/** A change for each hunk. */
export async function splitByHunk(blobs: Blobs, change: FileChange): Promise<FileChange[]> {
  const { lines = [], hunks = [] } = (await hunksOf(blobs, change)) ?? {};
  if (hunks.length <= 1) return [change];
  return Promise.all(hunks.map((hunk) => withThese(blobs, change, lines, [hunk])));
}

async function withThese<Change extends FileChange>(
  blobs: Blobs,
  change: Change,
  lines: string[],
  hunks: Hunk[],
): Promise<Change> {
  return { ...change, after: await storeText(blobs, joinLines(withHunks(lines, hunks))) };
}
