// The files that are not as they were at a target, with the steps that each has and should have.
import type { Blobs } from '../../../store/blobs';
import type { FileState } from '../../../tree/entries';
import { isSameState } from '../../../tree/file-change';
import { type FileStep, type FileTimeline, without } from '../../../tree/file-timeline';
import { stepsLackedBy } from './route';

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

/** Undefined for a file that is as it was. `wantedOf` is given the steps that the file holds. */
export async function differenceOf(
  blobs: Blobs,
  { file, now, then }: Pick<Differing, 'file' | 'now' | 'then'>,
  wantedOf: (held: FileStep[]) => FileStep[],
): Promise<Differing | undefined> {
  if (then && isSameState(now, then)) return undefined;
  const isChangedOutside = now.content !== file.last?.content;
  file.see(now.content, Date.now());
  const lacked = await stepsLackedBy(blobs, now, file.heldNow).catch(() => []);
  const held = without(file.heldNow, lacked);
  const lost = new Set([...file.discarded, ...lacked]);
  return { file, now, then, isChangedOutside, held, wanted: wantedOf(held), lost };
}
