// Which steps are in a file, going by its lines. The timeline knows only versions that the file has had before, so
// it misses what git takes out or puts back together with other changes.
import type { Blobs } from '../../../store/blobs';
import { without } from '../../../tree/collections';
import type { FileChange, FileState } from '../../../tree/entries';
import {
  changesNothing,
  composed,
  isExact,
  reversed,
  stateBefore,
  stretchesOf,
} from '../../../tree/file-change';
import type { FileStep, FileTimeline } from '../../../tree/file-timeline';
import { hasChange, withChange } from '../../../workspace/merge/file';

/** How far back a file is searched for the last change that it still has. */
const MOST_TRIED = 16;

type Step = Pick<FileStep, 'change'>;

const wholeOf = ([first, ...rest]: [Step, ...Step[]]): FileChange =>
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

/** The steps that once left a file without a restore and are in `state` beside `held`, as after `git stash pop`. */
export async function stepsBackIn(
  blobs: Blobs,
  state: FileState,
  file: FileTimeline,
  held: FileStep[],
): Promise<FileStep[]> {
  const [away, [first]] = [without(file.onceDiscarded, held).slice(-MOST_TRIED), file.steps];
  if (!first || away.length === 0) return [];
  const takeOut = async (change: FileChange): Promise<boolean> => {
    const rest = isExact(change) ? await withChange(blobs, state, reversed(change)) : undefined;
    if (!rest || rest.content === state.content) return false;
    state = rest;
    return true;
  };
  // What the held steps explain is no sign of any other.
  for (const stretch of stretchesIn(held).reverse()) await takeOut(wholeOf(stretch));
  const back: FileStep[] = [];
  for (const step of away.toReversed()) {
    const isTelling = !(await hasChange(blobs, stateBefore(first.change), step.change));
    if (isTelling && (await hasChange(blobs, state, step.change)) && (await takeOut(step.change)))
      back.push(step);
  }
  return back;
}

/** Those of `listed` that the file had lost by `then`, as on another git branch, and has again `now`. */
export async function stepsAwayThen(
  blobs: Blobs,
  { then, now }: { then: FileState; now: FileState },
  listed: FileStep[],
): Promise<FileStep[]> {
  const away: FileStep[] = [];
  const stretches = stretchesIn(listed).slice(-MOST_TRIED);
  for (const [index, stretch] of stretches.entries()) {
    const next = stretches[index + 1]?.[0];
    const [first, ...rest] = await stepsLackedBy(blobs, next ? stateBefore(next.change) : then, stretch);
    const change = first && wholeOf([first, ...rest]);
    if (change && (await hasChange(blobs, now, change)) && (await hasChange(blobs, then, reversed(change))))
      away.push(first, ...rest);
  }
  return away;
}
