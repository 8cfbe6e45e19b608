// The files that are not as they were at a target, with the steps that each has and should have.
import { without } from '../../../tree/collections';
import type { FileState } from '../../../tree/entries';
import { compacted, isSameState } from '../../../tree/file-change';
import { byMoment, type FileStep, type FileTimeline } from '../../../tree/file-timeline';
import type { OutsideChanges } from './outside-changes';
import { stepsLackedBy } from './present-steps';
import { isDeletion } from './rename-halves';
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

/** As a revert and a pick of one turn do. */
export const cancelOut = (steps: FileStep[]): boolean =>
  compacted(steps.map(({ change }) => change)).length === 0;

/** Undefined for a file that is as it was. `wantedOf` is given the steps that the file holds. */
export async function differenceOf(
  outside: OutsideChanges,
  { file, now, then }: Pick<Differing, 'file' | 'now' | 'then'>,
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
  await outside.see({ file, state: now, time: Date.now(), seq: Infinity });
  const lacked = await stepsLackedBy(outside.blobs, now, file.heldNow).catch(() => []);
  const held = without(file.heldNow, lacked);
  // Where git has brought back a turn's rename, later edits of the old name have gone to the new one with it.
  const deletion = now.content === null ? held.findLast(isDeletion) : undefined;
  const lost = new Set(
    [...file.discarded, ...lacked].filter((it) => !deletion || byMoment(it, deletion) < 0),
  );
  return { file, now, then, isChangedOutside, held, wanted: wantedOf(held), lost };
}
