// The changes that lead one file from what it holds to what it held at an entry.
import type { Blobs } from '../../../store/blobs';
import { without } from '../../../tree/collections';
import type { FileChange, FileState } from '../../../tree/entries';
import { isExact, reversed, stateAfter, UNKNOWN } from '../../../tree/file-change';
import type { FileStep, FileTimeline, Restore } from '../../../tree/file-timeline';
import { mineIn } from '../../../workspace/merge/conflicts';
import { storeText, textOf } from '../../../workspace/merge/file';
import { stepsLackedBy, stretchesIn } from './present-steps';
import { withoutResolutions } from './resolutions';

/** Legs are merged in the order of `phase`, and then of `order`. Those of one `id` and phase are one change of several files. */
export interface Leg {
  id: string;
  phase: number;
  order: [number, number];
  change: FileChange;
}

export interface Route {
  out: FileStep[];
  in: FileStep[];
  /** The first is the most exact. The next is for where that meets a conflict. */
  ways: Leg[][];
  /** The restore that the first way takes back, where there is a second. */
  back?: Restore;
  /** Where there is no way: the change that is not known well enough to be merged. */
  obstacle?: FileChange;
}

/** `then` is the file at the target, if that is known: what the user had taken out by then stays out. */
export async function routeBetween(
  blobs: Blobs,
  file: FileTimeline,
  {
    now,
    then,
    held,
    wanted,
  }: { now: FileState; then: FileState | undefined; held: FileStep[]; wanted: FileStep[] },
): Promise<Route> {
  const route: Route = { out: without(held, wanted), in: [], ways: [] };
  const entered = without(wanted, held);
  // A file that was gone then, and is here now, tells nothing of its lines.
  const isBack = then?.content === null && now.content !== null;
  const isThenKnown = then && !isBack && then.content !== UNKNOWN;
  const isAsLeft = then?.content === wanted.at(-1)?.change.after;
  for (const stretch of stretchesIn(entered)) {
    // Git may have taken a step out before the last was made.
    const mayLack = !isAsLeft || (!!then?.content && stretch.every((step) => file.discarded.has(step)));
    const lacked =
      isThenKnown && mayLack && stretch.every(({ change }) => isExact(change))
        ? await stepsLackedBy(blobs, then, stretch)
        : [];
    route.in.push(...without(stretch, lacked));
  }

  const legsOf = (steps: FileStep[], phase: number, sign: 1 | -1): Leg[] =>
    (sign === 1 ? steps : steps.toReversed()).map(({ id, time, seq, change }) => ({
      id,
      phase,
      order: [sign * time, sign * seq],
      change: { ...(sign === 1 ? { ...change, isShared: undefined } : reversed(change)), path: file.path },
    }));
  const reached = without(wanted, without(entered, route.in));
  const back = route.in.length > 0 ? file.wayBack(held, reached) : undefined;
  const stepsOn = (steps: FileStep[]): Promise<FileStep[]> =>
    withoutResolutions(blobs, steps, [now, then ?? now]);
  route.ways.push([...legsOf(await stepsOn(route.out), 0, -1), ...legsOf(await stepsOn(route.in), 3, 1)]);
  if (back?.restore.change) {
    const { id, time, change, isMarking } = back.restore;
    const written = isMarking ? await asResolvedToMine(blobs, change) : change;
    const legs: Leg[] = [
      ...legsOf(without(held, back.after), 0, -1),
      { id, phase: 1, order: [-time, 0], change: { ...reversed(written), path: file.path } },
      ...legsOf(without(back.before, reached), 2, -1),
    ];
    // A user who took the other side of the markers gets the turn's lines again, by the steps.
    if (isMarking) route.ways.push(legs);
    else route.ways.unshift(legs);
  }
  // A guess has the right lines to merge, but is no file to write whole.
  const obstacleOn = (legs: Leg[]): FileChange | undefined =>
    legs
      .map(({ change }) => change)
      .find((it) => !isExact(it) || (it.isGuess && [it.before, now.content].includes(null)));
  const ways = route.ways.filter((legs) => !obstacleOn(legs));
  return {
    ...route,
    ways,
    back: ways.length > 1 && !back?.restore.isMarking ? back?.restore : undefined,
    obstacle: obstacleOn(route.ways.flat()),
  };
}

async function asResolvedToMine(blobs: Blobs, change: FileChange): Promise<FileChange> {
  const marked = await textOf(blobs, stateAfter(change));
  return marked === undefined ? change : { ...change, after: await storeText(blobs, mineIn(marked)) };
}

/** All files' legs as the series of changes that they are. */
export function seriesOf(legs: Leg[]): FileChange[][] {
  const series: FileChange[][] = [];
  let last: Leg | undefined;
  for (const leg of legs.toSorted(
    (a, b) => a.phase - b.phase || a.order[0] - b.order[0] || a.order[1] - b.order[1],
  )) {
    const isSame = last?.id === leg.id && last.phase === leg.phase && last.change.path !== leg.change.path;
    if (isSame) series.at(-1)?.push(leg.change);
    else series.push([leg.change]);
    last = leg;
  }
  return series;
}
