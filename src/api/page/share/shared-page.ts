// All that a shared page carries. It has no editor to ask, so it has the answers.
import type { Delta } from '../protocol';
import type { CallDetail, Part } from '../views';

export interface FileDiff {
  path: string;
  /** Unified hunks, or nothing for a file that is binary or not known. */
  hunks: string;
}

export interface SharedPage {
  opening: Delta;
  /** By the turn's id; and by `TURN NEXT`, where the turn NEXT leaves it before its end. */
  parts: Partial<Record<string, Part[]>>;
  /** By `ENTRY INDEX`. */
  calls: Partial<Record<string, CallDetail>>;
  /** By the entry that a turn is shown up to. */
  diffs: Partial<Record<string, FileDiff[]>>;
  /** Base64, by blob. */
  images: Partial<Record<string, string>>;
}
