// A command line that the user has agreed to, run with a time limit and with its output capped.
import { stripVTControlCharacters } from 'node:util';
import { CoppiceError } from '../tree/errors';
import { count } from '../tree/text';
import { plainEnvironment } from './environment';
import { Job } from './job';

/** Of a longer output, this many characters are kept of its start, and as many of its end. */
const KEPT_AT_EACH_END = 15_000;

export interface ShellOptions {
  folder: string;
  seconds: number;
  signal: AbortSignal;
}

export interface ShellResult {
  /** Null when it did not end by itself. */
  exitCode: number | null;
  timedOut: boolean;
  /** Standard output and error, as they came. */
  output: string;
}

/** Nothing that the command started outlives it. */
export async function runInShell(
  command: string,
  { folder, seconds, signal }: ShellOptions,
): Promise<ShellResult> {
  signal.throwIfAborted();
  const job = new Job(command, [], { shell: true, cwd: folder, env: plainEnvironment() });
  const { process: child } = job;
  child.stdin.end();
  const output = new CappedText();
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => output.add(text));

  let timedOut = false;
  const end = (): void => void job.end();
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, seconds * 1000);
  signal.addEventListener('abort', end);
  const how = await job.ended;
  clearTimeout(timer);
  signal.removeEventListener('abort', end);
  if (child.pid === undefined) throw new CoppiceError(`The command could not start (${how}).`);
  const exitCode = timedOut || signal.aborted ? null : child.exitCode;
  return { exitCode, timedOut, output: stripVTControlCharacters(output.text) };
}

export function describeEnding({ exitCode, timedOut }: Omit<ShellResult, 'output'>): string {
  if (timedOut) return 'It ran out of time, and was ended.';
  return exitCode === null ? 'It was stopped.' : `Exit code ${exitCode}.`;
}

class CappedText {
  private start = '';
  private end = '';
  private length = 0;

  add(text: string): void {
    const room = KEPT_AT_EACH_END - this.start.length;
    this.start += text.slice(0, room);
    this.end = (this.end + text.slice(room)).slice(-KEPT_AT_EACH_END);
    this.length += text.length;
  }

  get text(): string {
    const left = this.length - this.start.length - this.end.length;
    const gap = left > 0 ? `\n[${count(left, 'character')} left out]\n` : '';
    return (this.start + gap + this.end).toWellFormed();
  }
}
