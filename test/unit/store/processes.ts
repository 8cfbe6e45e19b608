import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { bundleForNode } from '../../../scripts/build/node-bundle.mjs';
import type { SessionStore } from '../../../src/sessions/session-store';
import { scratchFolder } from '../../support/sessions';

export async function bundle(main: string) {
  const folder = scratchFolder();
  await bundleForNode(folder, { main });
  return join(folder, 'main.mjs');
}

let worker: Promise<string> | undefined;

/** Starts `worker.ts` on a session, and resolves once it has reported for the first time. */
export async function startWorker(
  { home }: SessionStore,
  id: string,
  job: string,
  argument: string | number = '',
) {
  const script = await (worker ??= bundle(join(import.meta.dirname, 'worker.ts')));
  const child = spawn(process.execPath, [script, home.root, id, job, String(argument)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const reports: Record<string, string>[] = [];
  const output = createInterface(child.stdout).on('line', (line) => reports.push(JSON.parse(line)));
  const ended = once(child, 'close').then(([code, signal]) => signal ?? code);
  await Promise.race([once(output, 'line'), ended]);
  return { pid: child.pid, reports, ended, kill: () => (child.kill('SIGKILL'), ended) };
}
