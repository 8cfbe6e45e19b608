import { CommanderError } from 'commander';
import { BusyError, causeOf, errorCode } from '../tree/errors';
import { say } from './output';
import { program } from './program';

const EXIT = { done: 0, failed: 1, usage: 2, busy: 3 };

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? EXIT.done : EXIT.failed));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  else {
    say(causeOf(error));
    process.exitCode = error instanceof BusyError ? EXIT.busy : EXIT.failed;
  }
}
