import { join } from 'node:path';
import { expandTilde } from '../../store/home';
import type { Surroundings } from '../reader';

export const piHome = ({ home, env }: Surroundings): string =>
  expandTilde(env.PI_CODING_AGENT_DIR || '~/.pi/agent', home);

/** Where pi keeps a workspace's sessions. A folder named in the environment holds every workspace's. */
export function sessionsFolder(workspace: string, surroundings: Surroundings): string {
  const { home, env } = surroundings;
  if (env.PI_CODING_AGENT_SESSION_DIR) return expandTilde(env.PI_CODING_AGENT_SESSION_DIR, home);
  const name = workspace.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-');
  return join(piHome(surroundings), 'sessions', `--${name}--`);
}
