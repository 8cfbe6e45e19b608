// A process and all that it starts, which end together: when it exits, when asked, and when Coppice is killed.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import crossSpawn from 'cross-spawn';
import { causeOf } from '../tree/errors';

/** A process that escaped may hold the output open for ever. */
const LAST_OUTPUT_MS = 250;

/**
 * Agents put each command in a session of its own, and a daemon leaves its parent too. Both keep their environment,
 * so a job is whatever has its mark there, with all descendants. The script acts once its input closes.
 */
const WATCHDOG = `
read -r _
mark="$1[=]" group="-$2" tenths=$3
members() {
  if [ -r /proc/self/environ ]; then
    grep -l "$mark" /proc/[0-9]*/environ | cut -d/ -f3
    cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'
  else
    ps axeww -o pid= -o command= | awk "/$mark/ { print \\$1 }"
    ps ax -o pid= -o ppid=
  fi | awk 'NF == 1 { marked[$1] } NF > 1 { parent[$1] = $2 } END {
    for (pid in parent) for (up = pid; up + 0 > 1 && up in parent; up = parent[up]) if (up in marked) { print pid; break }
  }'
}
first=$(members) left=$first
[ "$tenths" = 0 ] || kill -s TERM -- $group $first
while [ "$tenths" != 0 ] && [ -n "$left" ]; do sleep 0.1; tenths=$((tenths - 1)) left=$(members); done
kill -s KILL -- $group $first $left
[ -z "$left" ] || kill -s KILL $(members)`;

export interface JobOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The command is a line for the shell. */
  shell?: boolean;
  /** How long its processes get to end by themselves. */
  graceSeconds?: number;
  /** What leaves its process group lives on, as a browser that a sign-in opened must. */
  sparesDaemons?: boolean;
}

export class Job {
  readonly process: ChildProcessWithoutNullStreams;
  /** Resolves with how the first process ended, such as `exit code 1`, once all are gone and the output is read. */
  readonly ended: Promise<string>;
  private readonly endAll: () => Promise<unknown>;

  constructor(command: string, args: string[], { graceSeconds = 0, sparesDaemons, ...options }: JobOptions) {
    const isWindows = process.platform === 'win32';
    const mark = `COPPICE_JOB_${randomBytes(8).toString('hex')}`;
    const child = (this.process = crossSpawn.spawn(command, args, {
      ...options,
      env: sparesDaemons ? options.env : { ...options.env, [mark]: '1' },
      detached: !isWindows,
      windowsHide: true,
    }));
    // A write to a dead process fails, and its ending says why.
    child.stdin.on('error', () => undefined);
    const { pid } = child;
    if (pid === undefined) this.endAll = () => Promise.resolve();
    else this.endAll = isWindows ? () => Promise.resolve(killTree(child)) : watch(mark, pid, graceSeconds);

    const closed = new Promise((resolve) => child.on('close', resolve));
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(causeOf(error)));
      child.on('exit', (code, signal) => resolve(signal ? `signal ${signal}` : `exit code ${code}`));
    }).finally(async () => {
      await this.endAll();
      await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    });
  }

  async end(): Promise<void> {
    this.process.stdin.end();
    await this.endAll();
    // Where the watchdog itself was killed.
    this.process.kill('SIGKILL');
    await this.ended;
  }
}

function watch(mark: string, pid: number, graceSeconds: number): () => Promise<unknown> {
  const args = ['-c', WATCHDOG, 'coppice-watchdog', mark, String(pid), String(graceSeconds * 10)];
  const watchdog = spawn('/bin/sh', args, {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: 'C' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.stdin.on('error', () => undefined);
  const done = new Promise((resolve) => watchdog.on('exit', resolve).on('error', resolve));
  return () => {
    watchdog.stdin.end();
    return done;
  };
}

function killTree({ pid, exitCode }: ChildProcessWithoutNullStreams): void {
  if (exitCode === null) spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
}
