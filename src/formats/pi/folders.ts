import { join } from 'node:path';
import type { Surroundings } from '../reader';

/** Where pi keeps this workspace's sessions. A folder named in the environment holds every workspace's. */
export function sessionsFolder(workspace: string, { home, env }: Surroundings): string {
  const expand = (path: string): string => (/^~([/\\]|$)/.test(path) ? join(home, path.slice(1)) : path);
  if (env.PI_CODING_AGENT_SESSION_DIR) return expand(env.PI_CODING_AGENT_SESSION_DIR);
  const root = expand(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'));
  return join(root, 'sessions', `--${workspace.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`);
}
