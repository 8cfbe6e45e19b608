// The files that are not as they were at a target, with the steps that each has and should have.
import type { Blobs } from '../../../store/blobs';
import { without } from '../../../tree/collections';
import type { FileState } from '../../../tree/entries';
import { compacted, isSameState } from '../../../tree/file-change';
import type { FileStep, FileTimeline } from '../../../tree/file-timeline';
import { stepsAwayThen, stepsBackIn, stepsLackedBy } from './present-steps';
import type { PlanGoal } from './types';

export interface Differing {
  file: FileTimeline;
  now: FileState;
  /** Undefined where nothing tells. */
  then: FileState | undefined;
  /** Something other than a turn or a restore has changed it last. */
  isChangedOutside: boolean;
  held: FileStep[];
  wanted: FileStep[];
  /** The steps that it has lost without a restore, as to `git reset`. */
  lost: Set<FileStep>;
}

interface Sides extends Pick<Differing, 'file' | 'now' | 'then'> {
  /** A snapshot has `then`. Otherwise it is too unsure to tell which steps git had taken out or put back. */
  isSeen: boolean;
}

/** As a revert and a pick of one turn do. */
export const cancelOut = (steps: FileStep[]): boolean =>
  compacted(steps.map(({ change }) => change)).length === 0;

/** The steps that a file held at the target. `listed` are those that its timeline says. */
export async function stepsThen(
  blobs: Blobs,
  { file, now, then, isSeen }: Sides,
  listed: FileStep[],
): Promise<FileStep[]> {
  if (!then || !isSeen) return listed;
  const back = await stepsBackIn(blobs, then, file, listed).catch(() => []);
  const away =
    then.content === now.content ? [] : await stepsAwayThen(blobs, { then, now }, listed).catch(() => []);
  return file.inOrder([...without(listed, away), ...back]);
}

/** Undefined for a file that is as it was. `wantedOf` is given the steps that the file holds. */
export async function differenceOf(
  blobs: Blobs,
  { file, now, then, isSeen }: Sides,
  kind: PlanGoal['kind'],
  wantedOf: (held: FileStep[]) => FileStep[],
): Promise<Differing | undefined> {
  const [has, wants] = [file.heldNow, wantedOf(file.heldNow)];
  const [left, entered] = [without(has, wants), without(wants, has)];
  const isPassed = left.length + entered.length > 0;
  // A name that neither end has may be one that a file passes through, with the user's lines in it.
  const isPassedName = isPassed && now.content === null && then?.content === null;
  const isChangedOutside = now.content !== file.expected;
  // A turn may have made it so by throwing away the user's edits, which come back with that turn taken out.
  const hidesEdits = !isChangedOutside && entered.length === 0 && !cancelOut(left);
  const isAsItWas = then && isSameState(now, then) && !hidesEdits;
  const isNoChange = kind === 'move' && isPassed && [left, entered].every(cancelOut);
  if (!isPassedName && (isAsItWas || isNoChange)) return undefined;
  file.see(now.content, Date.now());
  if (isSeen) file.regain(await stepsBackIn(blobs, now, file, file.heldNow).catch(() => []));
  const lacked = await stepsLackedBy(blobs, now, file.heldNow).catch(() => []);
  const held = without(file.heldNow, lacked);
  const lost = new Set([...file.discarded, ...lacked]);
  return { file, now, then, isChangedOutside, held, wanted: wantedOf(held), lost };
}
