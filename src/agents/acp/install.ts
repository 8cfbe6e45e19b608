// Installs a pinned adapter into Coppice's home, whole or not at all.
import { existsSync } from 'node:fs';
import { lstat, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureFolder } from '../../store/durable';
import { CoppiceError } from '../../tree/errors';
import { previewOf } from '../../tree/text';
import { Child } from './child';
import { adapterFolder, type Machine, ownAgent, requireProgram } from './launch';
import { nodeAdvice } from './node-version';
import type { Adapter, Program } from './programs';

const STAGING = '.installing-';
const ABANDONED_MS = 24 * 3600_000;
const MEASURE_EVERY_MS = 1000;

export interface Installing {
  signal: AbortSignal;
  onProgress: (fraction: number) => void;
}

export async function install(
  program: Program & { adapter: Adapter },
  machine: Machine,
  { signal, onProgress }: Installing,
): Promise<void> {
  const { adapter } = program;
  const npm = requireProgram('npm', program, machine);
  const advice = await nodeAdvice(program, machine);
  if (advice) throw new CoppiceError(advice);

  // The adapters bring their agents as optional packages.
  const isAlone = ownAgent(adapter, machine) !== undefined;
  const agent = isAlone ? ['--omit=optional'] : (adapter.agent.package ?? []);
  const wanted = [`${program.package}@${adapter.version}`, agent].flat();
  const bytes = adapter.megabytes[isAlone ? 'alone' : 'whole'] * 1e6;

  await ensureFolder(machine.adapters);
  await sweep(machine.adapters);
  const staging = await mkdtemp(join(machine.adapters, STAGING));
  try {
    await writeFile(join(staging, 'package.json'), '{ "private": true }\n');
    signal.throwIfAborted();
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...wanted];
    const child = new Child({ command: npm, args, env: machine.env }, staging);
    child.process.stdout.resume();
    const cancel = (): void => void child.end();
    signal.addEventListener('abort', cancel);
    while (!(await Promise.race([child.ended, sleep(MEASURE_EVERY_MS, '', { ref: false })])))
      onProgress(Math.min(0.99, (await sizeOf(staging)) / bytes));
    signal.removeEventListener('abort', cancel);
    signal.throwIfAborted();
    if (child.process.exitCode !== 0) throw await failureOf(program, child);

    const folder = adapterFolder(program, machine, isAlone);
    await rename(staging, folder).catch((error: unknown) => {
      // Another window got there first.
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function failureOf({ name }: Program, child: Child): Promise<CoppiceError> {
  const said = [...child.errorOutput.matchAll(/^npm (?:error|ERR!) (.+)/gm)].map(([, line]) => line);
  const cause = previewOf(said.slice(0, 4).join('; '), 300) || child.lastError(true) || (await child.ended);
  return new CoppiceError(
    `npm could not install the adapter for ${name} (${cause}). Nothing was kept. Check the network and npm's settings, then try again.`,
  );
}

/** npm moves files about meanwhile, so this is rough. */
async function sizeOf(folder: string): Promise<number> {
  let size = 0;
  for (const name of await readdir(folder, { recursive: true }).catch(() => []))
    size += (await lstat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  return size;
}

/** Removes what a killed install left. */
async function sweep(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const time = name.startsWith(STAGING) && (await stat(path).catch(() => undefined))?.mtimeMs;
    if (time && Date.now() - time > ABANDONED_MS) await rm(path, { recursive: true, force: true });
  }
}
