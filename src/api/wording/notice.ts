// What comes of a command.
import type { Bisected } from '../../features/bisect/bisection';
import type { ArmedRewind } from '../../tree/rewind';
import type { Exported } from '../../engine/export/export';
import { type FileReport, isUnfinished } from '../../engine/files/report';
import type { Run } from '../../engine/runs/run';
import type { Diagnosis } from '../../features/doctor/doctor';
import type { Arrival } from '../../editor/window/chats';
import type { Draft } from '../draft';
import type { Command } from '../commands';

/** A next step to put on a button. */
export interface Offer {
  title: string;
  command: Command;
  /** It is about the session, and still holds when the leaf has moved on. */
  isLasting?: boolean;
}

export const CONTINUE: Offer = { title: 'Continue', command: { type: 'continue' } };
export const FORK_HERE: Offer = {
  title: 'Fork into this folder',
  command: { type: 'fork', here: true },
  isLasting: true,
};
export const WHEN_HELD: Offer[] = [
  { title: 'Fork', command: { type: 'fork', turn: '' }, isLasting: true },
  { title: 'Take over', command: { type: 'takeOver' }, isLasting: true },
];

interface Said {
  /** Plain text, in which backticks mark what to type. */
  message: string;
  offers?: Offer[];
  files?: FileReport[];
  /** Why the files are not as they were asked for, beyond what `files` says. */
  gap?: string;
  /** The part of `message` that `files` does not say. */
  notes?: string[];
  /** Work that goes on in scratch copies, and has a result of its own. */
  aside?: { runs: Run[]; finished: Promise<Result> };
}

export type Result = Said &
  /** `folder` is a scratch copy that is ready to open. */
  (
    | { type: 'done'; exported?: Exported; diagnosis?: Diagnosis; bisected?: Bisected; folder?: string }
    /** Current has changed. `draft` is a prompt that goes back to the user. */
    | { type: 'moved'; draft?: Draft }
    | { type: 'armed'; rewind: ArmedRewind }
    | { type: 'started'; run: Run; finished: Promise<Result> }
    | { type: 'failed'; error?: unknown }
  );

export type Outcome = Result & Arrival;

/** Files that stayed behind make a warning of a command that worked. */
export const isWarning = ({ type, files = [], gap }: Result): boolean =>
  type === 'failed' || gap !== undefined || files.some(isUnfinished);

export const NOTHING: Result = { type: 'done', message: '' };
