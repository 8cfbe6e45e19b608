// What a host shows of a command's answer.
import { type FileReport, isUnfinished } from '../../engine/files/report';
import type { Run } from '../../engine/runs/run';
import type { Draft } from '../../tree/draft';
import type { Command } from '../commands';

/** A next step to put on a button. */
export interface Offer {
  title: string;
  command: Command;
  /** It is about the session, and still holds when the leaf has moved on. */
  isLasting?: boolean;
}

export const CONTINUE: Offer = { title: 'Continue', command: { type: 'continue' } };
export const WITH_ANOTHER: Offer = {
  title: 'Go on with another agent',
  command: { type: 'continue', agent: '' },
};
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
  /** It says nothing that the navigator does not show. Only a chat, which has to answer something, puts it. */
  isQuiet?: boolean;
  /** The user has gone through the files, so any that stay behind or have markers do so on purpose. */
  isChosen?: boolean;
  offers?: Offer[];
  files?: FileReport[];
  /** Why the files are not as they were asked for, beyond what `files` says. */
  gap?: string;
  /** The part of `message` that `files` does not say. */
  notes?: string[];
  /** Work that goes on in scratch copies, and has a result of its own. */
  background?: { runs: Run[]; finished: Promise<Result> };
}

export type Result = Said &
  (
    | { type: 'done' }
    /** The leaf has moved, or another session is to be shown. `draft` is a prompt that goes back to the user. */
    | { type: 'moved'; draft?: Draft }
    /** A rewind waits to be confirmed. */
    | { type: 'armed' }
    | { type: 'started'; run: Run; finished: Promise<Result> }
    | { type: 'failed'; error?: unknown }
  );

/** Files that stayed behind make a warning of a command that worked. */
export const isWarning = ({ type, files = [], gap, isChosen }: Result): boolean =>
  type === 'failed' ||
  gap !== undefined ||
  files.some((file) => isUnfinished(file) && !(isChosen && ['kept', 'marked'].includes(file.result)));

export const done = (message = ''): Result => ({ type: 'done', message });

export const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(' ');
