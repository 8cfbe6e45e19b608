// A process that is killed runs no more code. A small shell that reads from it notices, and acts in its place.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Runs `script`, with `args` as `$1` and so on, if this process ends before it calls what is returned. */
export function ifKilled(script: string, ...args: string[]): () => void {
  if (process.platform === 'win32') return () => undefined;
  const watchdog = spawn('/bin/sh', ['-c', `read -r _ || { ${script}; }`, 'coppice-watchdog', ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
  });
  for (const emitter of [watchdog, watchdog.stdin]) emitter.on('error', () => undefined);
  watchdog.unref();
  (watchdog.stdin as Socket).unref();
  return () => void (watchdog.stdin.writableEnded || watchdog.stdin.end('\n'));
}
