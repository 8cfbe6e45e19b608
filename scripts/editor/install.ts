// Installs programs into the cache.
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE, findOnPath, run } from './programs';

export async function ensureNode(major: number): Promise<string> {
  const folder = join(CACHE, `node-${major}`);
  const npmPackage = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`;
  const installed = (): string | undefined =>
    [join(folder, 'bin/node'), join(folder, 'node_modules', npmPackage, 'bin/node')].find((file) =>
      existsSync(file),
    );

  if (!existsSync(folder) && process.versions.node.startsWith(`${major}.`)) return process.execPath;
  await installOnce(folder, async () => {
    if (!(await tryConda(folder, `nodejs=${major}`))) await npmInstall(folder, `${npmPackage}@${major}`);
  });
  const node = installed();
  if (!node) throw new Error(`${folder} holds no Node. Delete that folder, then run this again.`);
  return node;
}

/** A marker stands beside the folder during the install, so one that was interrupted starts afresh. */
export async function installOnce(folder: string, install: () => Promise<void>): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  if (existsSync(folder) && !existsSync(unfinished)) return;
  console.error(`Installing into ${folder}. This happens once, and can take a few minutes.`);
  await mkdir(CACHE, { recursive: true });
  await writeFile(unfinished, '');
  await rm(folder, { recursive: true, force: true });
  await install();
  await rm(unfinished);
}

export async function tryConda(folder: string, spec: string): Promise<boolean> {
  const micromamba = findOnPath('micromamba');
  if (!micromamba) return false;
  try {
    await run(micromamba, [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--channel',
      'conda-forge',
      spec,
    ]);
    return true;
  } catch {
    console.error(`conda-forge did not provide ${spec}; trying npm.`);
    await rm(folder, { recursive: true, force: true });
    return false;
  }
}

export async function npmInstall(folder: string, spec: string, env: NodeJS.ProcessEnv = {}): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), '{ "private": true }\n');
  await run('npm', ['install', '--no-audit', '--no-fund', spec], {
    cwd: folder,
    // Standard output is the caller's, for its results.
    stdio: ['ignore', process.stderr, 'inherit'],
    env: { ...process.env, ...env },
  });
}
