// What writing files would do. A plan is made against the disk as it is, and writes nothing.
import type { MemoryBlobs } from '../../../store/blobs';
import type { FileChange, HeadOf } from '../../../tree/entries';
import { UNKNOWN } from '../../../tree/file-change';

export interface PlanGoal {
  /** A prompt stands for the files that its turn found. */
  at: string | null;
  /** `move` takes turns' changes out and puts others' in. `restore` also brings back what was thrown away. */
  kind: 'move' | 'restore';
  /** Limits a move to the turns between this entry and the target. */
  from?: string | null;
}

type MergedSteps = NonNullable<HeadOf<'restore'>['merged']>[number];

/** `before` is what the disk holds, and `after` what would be written. */
export interface PlannedChange extends FileChange {
  /**
   * Why it is written only if the user says so. A `conflict` overlaps edits that no turn made. An `edited` file is
   * right as it is, but the user has since changed lines that turns wrote. A `branch` is not the turn's git branch.
   */
  hold?: 'conflict' | 'edited' | 'branch';
  /** Such as “turn 5”, where the cause of a conflict is known. */
  conflictWith?: string;
  /** Of a conflict in a text: the blob that has both sides, with markers. */
  marked?: string;
  /** Why it cannot be written at all. */
  refusal?: string;
  /** Files of one group, such as both names of a rename, are written together or not at all. */
  group: string;
  /** The entries whose changes are taken out of it, and put in. */
  merged?: Omit<MergedSteps, 'path'>;
  /** The same for the names that the file passes through, which have no rows. */
  passed?: MergedSteps[];
  /** It brings back work that was thrown away. */
  isRescue?: boolean;
  /** In an Undo: what it takes out is nowhere else. */
  takesOnlyCopy?: boolean;
}

export interface Plan {
  root: string;
  changes: PlannedChange[];
  /** These hold the merged contents, which are stored once they are shown or written. */
  blobs: MemoryBlobs;
  /** What the user has renamed since the last snapshot. */
  renames: [string, string][];
  /** Of a series: its files that need no writing. */
  unchanged?: string[];
  /** Said before anything is written. */
  otherBranch?: string;
  /** Why the files will not be as they were, even if all of the plan is written. */
  gap?: string;
  /** It lets the files follow a move of the conversation. */
  move?: HeadOf<'restore'>['move'];
  /** The transfer that it carries out, or takes back. */
  transferId?: string;
  /** What it writes is nowhere else, so its Undo must be one that can be undone. */
  isOnlyCopy?: true;
  /** Whose writing the next snapshot takes it for. By default it is a restore's. */
  writer?: string;
}

export const canBeWritten = ({ after, refusal }: PlannedChange): boolean => after !== UNKNOWN && !refusal;
