// How the command line ends badly: with a message, or under --json with one object, on stderr.
import { CommanderError } from 'commander';
import { BusyError, causeAt, CoppiceError } from '../tree/errors';
import { inertJson, say } from './output';

export const EXIT = { done: 0, failed: 1, usage: 2, busy: 3 };

/** Read from the words themselves, since wrong usage leaves no parsed options. */
export function hasFlag(flag: string, words = process.argv): boolean {
  return words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).includes(flag);
}

export const wantsJson = (): boolean => hasFlag('--json');

export const TAKE_OVER = '--take-over';

/** Some of a command's files failed. The others were dealt with. */
export class FilesError extends CoppiceError {
  constructor(readonly failures: { path: string; error: unknown }[]) {
    super(failures.map(({ error }) => causeAt(error)).join('\n'));
  }
}

export function fail(error: unknown): void {
  const exitCode = (process.exitCode = exitCodeOf(error));
  if (exitCode === EXIT.done) return;
  const message = causeAt(error);
  if (wantsJson()) {
    const failures =
      error instanceof FilesError
        ? error.failures.map(({ path, error }) => ({ path, error: causeAt(error) }))
        : undefined;
    say(inertJson({ error: message.replace(/^error: /, ''), exitCode, failures }));
  }
  // Commander has printed its own, with the usage.
  else if (!(error instanceof CommanderError)) say(message);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const causes = error instanceof FilesError ? error.failures.map(({ error }) => error) : [error];
  return causes.every((cause) => cause instanceof BusyError) ? EXIT.busy : EXIT.failed;
}
