import { setImmediate } from 'node:timers/promises';
import { CoppiceError, NotASessionError } from '../tree/errors';
import { previewOf } from '../tree/text';
import { KNOWN_AGENTS, knownAgent } from './agents';
import { pathsIn } from './common/finding';
import type { FileState, FoundSession } from './finder';
import type { Surroundings } from './reader';
import { stateOf } from './source/file-state';

export interface AgentFile extends FileState {
  agent: string;
  path: string;
}

const STATS_AT_A_TIME = 500;

/** Every file in the agents' usual folders that may hold a session. None is opened. */
export async function agentFiles(surroundings: Surroundings): Promise<AgentFile[]> {
  const lists = await Promise.all(KNOWN_AGENTS.map(async (it) => it.files?.(surroundings)));
  const files: AgentFile[] = [];
  for (const [index, { agent }] of KNOWN_AGENTS.entries()) {
    for (const path of lists[index] ?? []) {
      const state = stateOf(path);
      if (!state) continue;
      const { stamp, updatedAt, bytes } = state;
      if (files.push({ agent, path, stamp, updatedAt, bytes }) % STATS_AT_A_TIME === 0) await setImmediate();
    }
  }
  return files;
}

/** The logs in a kept session's folder: its own, and any that it goes on from. */
export async function logsIn(agent: string, folder: string): Promise<AgentFile[]> {
  return (await pathsIn(folder, /\.jsonl$/)).flatMap((path) => {
    const state = stateOf(path);
    return state ? { agent, path, ...state } : [];
  });
}

/** A file that was never used holds none. One that cannot be read throws. */
export async function sessionsIn(file: AgentFile): Promise<FoundSession[]> {
  const { formatOf } = await import('./formats');
  try {
    const described = (await formatOf(file.agent)?.finder?.describe(file.path)) ?? [];
    if (described.length === 0) await refuseGarbage(file.path);
    return described.map((one) => ({ ...file, ...one, title: previewOf(one.title ?? '') || 'Untitled' }));
  } catch (error) {
    if (error instanceof NotASessionError) return [];
    if (error instanceof CoppiceError) throw error;
    throw new CoppiceError(`${file.path} is not a session that Coppice can read.`, { cause: error });
  }
}

async function refuseGarbage(path: string): Promise<void> {
  if (!/\.jsonl?$/.test(path)) return;
  const { records, damage } = await (await import('./source-file')).sampleOf(path);
  if (records.length === 0 && damage) throw new CoppiceError(`${path} is not a session. ${damage}`);
}

/** The file of one session, for an agent that names its files by their ids. */
export async function fileOfSession(
  agent: string,
  id: string,
  surroundings: Surroundings,
): Promise<string | undefined> {
  const paths = (await knownAgent(agent)?.files?.(surroundings)) ?? [];
  for (const path of paths.filter((path) => path.includes(id))) {
    const state = stateOf(path);
    const sessions = state ? await sessionsIn({ agent, path, ...state }).catch(() => []) : [];
    if (sessions.some((session) => session.id === id)) return path;
  }
  return undefined;
}
