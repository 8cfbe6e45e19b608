// Which steps are in a file, going by its lines.
import type { Blobs } from '../../../store/blobs';
import type { FileChange, FileState } from '../../../tree/entries';
import {
  changesNothing,
  composed,
  isExact,
  reversed,
  stateAfter,
  stateBefore,
  stretchesOf,
} from '../../../tree/file-change';
import type { FileStep } from '../../../tree/file-timeline';
import { hasChange, mergeFile, withChange } from '../../../workspace/merge/file';
import { findRenames } from '../../../workspace/merge/renames';
import { countLines, traceOf } from './traces';

/** How far back a file is searched for the last change that it still has. */
const MOST_TRIED = 16;

type Step = Pick<FileStep, 'change'>;

export const wholeOf = ([first, ...rest]: [Step, ...Step[]]): FileChange =>
  composed([first.change, ...rest.map(({ change }) => change)]);
export const stretchesIn = <Item extends Step>(steps: Item[]): [Item, ...Item[]][] =>
  stretchesOf(steps, ({ change }) => change);

/** The last of the steps, where the file has lost them, as after `git reset` and further edits. */
export async function stepsLackedBy<Item extends Step>(
  blobs: Blobs,
  file: FileState,
  steps: Item[],
): Promise<Item[]> {
  if (file.content === null && steps.at(-1)?.change.after) return steps;
  const lacked: Item[] = [];
  for (const stretch of stretchesIn(steps).reverse()) {
    let lost: Item[] = [];
    for (const [index, step] of stretch.entries()) {
      if (index > 0 && index < stretch.length - MOST_TRIED) continue;
      const change = wholeOf([step, ...stretch.slice(index + 1)]);
      // Steps that cancel each other leave no trace to miss.
      if (isExact(change) && !changesNothing(change) && (await hasChange(blobs, file, reversed(change))))
        lost = stretch.slice(index);
      if (lost.length > 0) break;
    }
    lacked.unshift(...lost);
    if (lost.length < stretch.length) break;
  }
  return lacked;
}

/** A file before and after something other than a turn changed it. */
export interface Sides {
  last: FileState;
  state: FileState;
}

/** Those of `held` of which nothing is left, and the later steps that had only worked on their lines. */
export async function stepsGone(blobs: Blobs, { last, state }: Sides, held: FileStep[]): Promise<FileStep[]> {
  const newest = held.at(-1);
  if (!held[0] || !newest) return [];
  // A deleted file that is back may lack some of what it had until then.
  if (last.content === null && (await isBack(blobs, newest.change, state))) {
    const sides = { last: stateBefore(newest.change), state };
    return [...(await stepsGone(blobs, sides, held.slice(0, -1))), newest];
  }
  const [original, then, now] = await Promise.all([
    countLines(blobs, held[0].change.before),
    countLines(blobs, last.content),
    countLines(blobs, state.content),
  ]);
  const gone: FileStep[] = [];
  for (const part of partsOf(held)) {
    const showsIn = await traceOf(blobs, wholeOf(part), original);
    if (!showsIn(now) && (gone.length > 0 || showsIn(then))) gone.push(...part);
  }
  return gone;
}

/** Whether a file is the one that a change deleted, and not another of its name. It is judged as a rename is. */
const isBack = async (blobs: Blobs, deletion: FileChange, { content }: FileState): Promise<boolean> =>
  (await findRenames(blobs, [deletion, { path: deletion.path, before: null, after: content }])).size > 0;

/**
 * Each of `away` left the file together, and the newest come last. `counts` is asked of each step that shows in the
 * file, and told whether all of it does.
 */
export async function stepsBack(
  blobs: Blobs,
  { last, state }: Sides,
  away: FileStep[][],
  counts: (step: FileStep, isWhole: boolean) => Promise<boolean>,
): Promise<FileStep[]> {
  const back: FileStep[] = [];
  for (const together of away.slice(-MOST_TRIED).reverse()) {
    // Those that changed the lines of an earlier step are back if that is.
    const unsure: FileStep[] = [];
    for (const part of partsOf(together).reverse()) {
      const change = wholeOf(part);
      const { rest, isWhole } = await takeOut(blobs, state, change);
      if (rest.content === state.content || !(await counts(part[0], isWhole))) continue;
      state = rest;
      unsure.push(...part);
      const isNew = isWhole
        ? !(await hasChange(blobs, last, change)) && !(await takeOut(blobs, last, change)).isWhole
        : (await stepsLackedBy(blobs, last, part)).length > 0;
      if (isNew) back.push(...unsure.splice(0));
      else last = (await withChange(blobs, last, reversed(change))) ?? last;
    }
  }
  return back;
}

/** The file without what it has of a change, and whether that is all of the change. */
async function takeOut(
  blobs: Blobs,
  file: FileState,
  change: FileChange,
): Promise<{ rest: FileState; isWhole: boolean }> {
  const { theirs: rest } = await mergeFile(blobs, stateAfter(change), file, stateBefore(change));
  const again = rest.content === file.content ? undefined : await withChange(blobs, rest, change);
  return { rest, isWhole: again?.content === file.content };
}

/** The last steps one by one, and those before them in stretches. */
const partsOf = (steps: FileStep[]): [FileStep, ...FileStep[]][] =>
  [
    ...stretchesIn(steps.slice(0, -MOST_TRIED)).slice(-MOST_TRIED),
    ...steps.slice(-MOST_TRIED).map((step): [FileStep] => [step]),
  ].filter((part) => isExact(wholeOf(part)));
