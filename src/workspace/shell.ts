// A command line that the user has agreed to, run with a time limit and with its output capped.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { count } from '../tree/text';
import { ifKilled } from './watchdog';

/** Of a longer output, this many characters are kept of its start, and as many of its end. */
const KEPT_AT_EACH_END = 15_000;
/** A child left in the background may hold the output open for ever. */
const LAST_OUTPUT_MS = 250;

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
  const child = spawn(command, {
    shell: true,
    cwd: folder,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const output = new CappedText();
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => output.add(text));

  let timedOut = false;
  const end = (): void => endWithChildren(child);
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, seconds * 1000);
  signal.addEventListener('abort', end);
  process.on('exit', end);
  const callOff = ifKilled('kill -s KILL -- "-$1"', String(child.pid));
  const closed = new Promise((resolve) => child.on('close', resolve));
  try {
    await once(child, 'exit');
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
    process.off('exit', end);
    end();
    callOff();
  }
  await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  const exitCode = timedOut || signal.aborted ? null : child.exitCode;
  return { exitCode, timedOut, output: stripVTControlCharacters(output.text) };
}

export function describeEnding({ exitCode, timedOut }: Omit<ShellResult, 'output'>): string {
  if (timedOut) return 'It ran out of time, and was ended.';
  return exitCode === null ? 'It was stopped.' : `Exit code ${exitCode}.`;
}

/** For a child that was started `detached`, and so leads a process group. */
export function endWithChildren({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    if (exitCode === null) spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // They have all ended already.
  }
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
