import { join } from 'node:path';
import { ensureNode, installOnce, npmInstall } from '../editor/install';
import { CACHE } from '../editor/programs';

const PI_PACKAGE = '@earendil-works/pi-coding-agent';
export const PI_VERSION = '1.10.0';
/** pi needs a newer Node than Coppice does. Both run on this one. */
export const PI_NODE = 24;

export interface Peer {
  node: string;
  sessionManager: string;
}

export async function ensurePeer(): Promise<Peer> {
  const folder = join(CACHE, `bench-pi-${PI_VERSION}`);
  await installOnce(folder, () => npmInstall(folder, `${PI_PACKAGE}@${PI_VERSION}`));
  return {
    node: await ensureNode(PI_NODE),
    sessionManager: join(folder, 'node_modules', PI_PACKAGE, 'dist/core/session-manager.js'),
  };
}
