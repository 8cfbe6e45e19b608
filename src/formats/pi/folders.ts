import { join } from 'node:path';
import type { Surroundings } from '../reader';

const expand = (path: string, home: string): string =>
  /^~([/\\]|$)/.test(path) ? join(home, path.slice(1)) : path;

export const piHome = ({ home, env }: Surroundings): string =>
  expand(env.PI_CODING_AGENT_DIR || '~/.pi/agent', home);

/** Where pi keeps a workspace's sessions. A folder named in the environment holds every workspace's. */
export function sessionsFolder(workspace: string, surroundings: Surroundings): string {
  const { home, env } = surroundings;
  if (env.PI_CODING_AGENT_SESSION_DIR) return expand(env.PI_CODING_AGENT_SESSION_DIR, home);
  const name = workspace.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-');
  return join(piHome(surroundings), 'sessions', `--${name}--`);
}
