// What one file is to hold in a commit of some turns' changes.
import { splitByHunk, withOnlyHunks } from '../../engine/files/hunks';
import type { Blobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import {
  changeBetween,
  changesNothing,
  composed,
  isExact,
  reversed,
  stateAfter,
  stateBefore,
  stretchesOf,
  UNKNOWN,
} from '../../tree/file-change';
import type { Turn } from '../../tree/turns';
import { git } from '../../workspace/git/run';
import { gainsMarkers, hasChange, textOf, withChange } from '../../workspace/merge/file';

export interface TurnChange {
  turn: Turn;
  change: FileChange;
}

interface FileNow {
  root: string;
  blobs: Blobs;
  head: FileState;
  disk: FileState;
}

/** Of a file's permissions, git keeps only whether it is executable. */
export const isAsCommitted = (state: FileState, head: FileState): boolean =>
  state.content === head.content && (state.mode ?? head.mode) === head.mode;

export async function notCommitted({ root, blobs, head }: FileNow, all: TurnChange[]): Promise<TurnChange[]> {
  const open: TurnChange[] = [];
  for (const whole of stretchesOf(all, ({ change }) => change)) {
    const stretch = whole.slice(
      await countCommitted(
        blobs,
        head,
        whole.map(({ change }) => change),
      ),
    );
    const [first, ...rest] = stretch;
    if (!first) continue;
    const change = composed([first.change, ...rest.map((it) => it.change)]);
    const fits = isExact(change) && (await withChange(blobs, head, change));
    // What does not fit a commit that was made after it, that commit has taken in and changed.
    const committedAt = fits
      ? 0
      : Number(await git(root, ['log', '-1', '--format=%ct', '--', change.path]).catch(() => 0));
    if ((rest.at(-1) ?? first).turn.last.head.time > committedAt * 1000) open.push(...stretch);
  }
  return open;
}

/** A later turn may have been committed before an earlier one. */
export async function turnsNotIn({ blobs, head }: FileNow, open: TurnChange[]): Promise<Turn[]> {
  const lacked: TurnChange[] = [];
  for (const it of open) if (!(await hasChange(blobs, head, it.change))) lacked.push(it);
  return (lacked.length > 0 ? lacked : open).map(({ turn }) => turn);
}

/** How many of a file's changes, from the first on, its commit has. A rebase may have changed its other lines. */
async function countCommitted(
  blobs: Blobs,
  head: FileState,
  [first, ...rest]: FileChange[],
): Promise<number> {
  for (let count = rest.length + 1; first && count > 0; count--) {
    const change = composed([first, ...rest.slice(0, count - 1)]);
    if (isAsCommitted(stateAfter(change), head)) return count;
    if (isExact(change) && !changesNothing(change) && (await hasChange(blobs, head, change))) return count;
  }
  return 0;
}

/** The committed file with these changes made in it, or why there is no such thing. */
export async function withOnly(
  { blobs, head, disk }: FileNow,
  changes: FileChange[],
  isNamed: boolean,
): Promise<{ state: FileState; isRewritten?: boolean; isEdited?: boolean } | string> {
  const unknown = [head, disk, ...changes.flatMap((it) => [stateBefore(it), stateAfter(it)])].find(
    (it) => it.content === UNKNOWN,
  );
  if (unknown && changes.length > 0)
    return `its content is not known${unknown.cause ? ` (${unknown.cause})` : ''}`;
  if (changes.some(({ isShared }) => isShared))
    return 'something else wrote to it too, and what the turn did cannot be told apart';

  // Starting from the disk leaves out any hunk that the user has taken back since.
  let without: FileState | undefined = disk;
  for (const change of changes.toReversed()) without &&= await withChange(blobs, without, reversed(change));
  let state = without && (await withChange(blobs, head, changeBetween('', without, disk)));
  if (state) return { state };

  let [isRewritten, isEdited] = [false, false];
  state = head;
  for (const whole of changes) {
    const kept: number[] = [];
    const parts = await splitByHunk(blobs, whole);
    for (const [index, part] of parts.entries()) {
      const isOnDisk = await hasChange(blobs, disk, part);
      if (isOnDisk || isNamed || (await isMostlyIn(blobs, part, disk))) kept.push(index);
      isEdited ||= !isOnDisk && kept.includes(index);
    }
    isRewritten ||= kept.length < parts.length;
    const change = await withOnlyHunks(blobs, whole, kept.length < parts.length ? kept : undefined);
    if (kept.length > 0) state &&= await withChange(blobs, state, change);
  }
  return state
    ? { state, isRewritten, isEdited }
    : 'their lines build on an edit or a turn that is not committed';
}

/** Whether the file still has half of the words that a change added, as it does after a small edit of those lines. */
async function isMostlyIn(blobs: Blobs, change: FileChange, disk: FileState): Promise<boolean> {
  const countWords = async (state: FileState): Promise<Map<string, number>> => {
    const counts = new Map<string, number>();
    for (const word of (await textOf(blobs, state))?.match(/[\w\x80-\xff]+/g) ?? [])
      counts.set(word, (counts.get(word) ?? 0) + 1);
    return counts;
  };
  const [before, after, now] = await Promise.all([
    countWords(stateBefore(change)),
    countWords(stateAfter(change)),
    countWords(disk),
  ]);
  const added = [...after].filter(([word, times]) => times > (before.get(word) ?? 0));
  const left = added.filter(([word]) => (now.get(word) ?? 0) > (before.get(word) ?? 0));
  return added.length > 0 && left.length * 2 >= added.length;
}

export async function refuseMarkers({ blobs, head }: FileNow, path: string, state: FileState): Promise<void> {
  if (await gainsMarkers(blobs, head, state))
    throw new CoppiceError(
      `Nothing was committed, as ${path} would have conflict markers. Resolve them first.`,
    );
}
