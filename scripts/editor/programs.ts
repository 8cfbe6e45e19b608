import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Editors and their runtimes are large, so every checkout shares them. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'coppice');

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find((file) => existsSync(file));
}

/** Runs a program in this terminal, and fails if it does. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  // On Windows, npm and code are batch files, which only a shell can start.
  const child =
    process.platform === 'win32'
      ? spawn([program, ...args].map((word) => (/[\s&|<>^()]/.test(word) ? `"${word}"` : word)).join(' '), {
          stdio: 'inherit',
          shell: true,
          ...options,
        })
      : spawn(program, args, { stdio: 'inherit', ...options });
  await once(child, 'exit');
  if (child.exitCode !== 0) throw new Error(`This failed: ${program} ${args.join(' ')}`);
}

/** Installs Debian packages where that needs no password; elsewhere it returns false. */
export async function tryApt(...packages: string[]): Promise<boolean> {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run('apt-get', ['install', '-y', '-qq', ...packages], { env });
  return true;
}
