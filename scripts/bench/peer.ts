import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE, run } from '../editor/programs';

const PI_PACKAGE = '@earendil-works/pi-coding-agent';
export const PI_VERSION = '1.10.0';
/** pi needs a newer Node than Coppice does. Both run on this one. */
const NODE = 'node@24';

export interface Peer {
  node: string;
  sessionManager: string;
}

export async function ensurePeer(): Promise<Peer> {
  const folder = join(CACHE, `bench-pi-${PI_VERSION}`);
  const modules = join(folder, 'node_modules');
  const peer = {
    node: join(modules, 'node/bin', process.platform === 'win32' ? 'node.exe' : 'node'),
    sessionManager: join(modules, PI_PACKAGE, 'dist/core/session-manager.js'),
  };
  if (Object.values(peer).every((file) => existsSync(file))) return peer;

  console.error(`Installing pi and its Node into ${folder}. This happens once.`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), '{ "private": true }\n');
  await run('npm', ['install', '--no-audit', '--no-fund', NODE, `${PI_PACKAGE}@${PI_VERSION}`], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return peer;
}
