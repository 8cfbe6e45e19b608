// A program that Coppice starts, and what it writes as errors.
import { stripVTControlCharacters } from 'node:util';
import { previewOf } from '../../tree/text';
import { Job } from '../../workspace/job';
import type { Launch } from './launch';

/** For an agent to finish writing its own files. */
const GRACE_SECONDS = 2;
const KEPT_CHARACTERS = 4000;

export class Child extends Job {
  errorOutput = '';

  constructor({ command, args, env }: Launch, cwd: string, sparesDaemons = false) {
    super(command, args, { cwd, env, graceSeconds: GRACE_SECONDS, sparesDaemons });
    this.process.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.errorOutput = (this.errorOutput + text).slice(-KEPT_CHARACTERS);
    });
  }

  /** The last line of its error output that names an error. Adapters log there too, so any other is only a guess. */
  lastError(mayGuess: boolean): string {
    const lines = stripVTControlCharacters(this.errorOutput)
      .split('\n')
      .filter((line) => line.trim());
    const named = lines.findLast((line) => /^\s*(\w*error|fatal)\b/i.test(line));
    return previewOf(named ?? (mayGuess ? lines.at(-1) : undefined) ?? '', 300);
  }
}
