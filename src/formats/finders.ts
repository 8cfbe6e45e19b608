import { findClaudeCodeSessions } from './claude-code/finder';
import { findCodexSessions } from './codex/finder';
import { findPiSessions } from './pi/finder';
import type { Finder, FoundSession, Surroundings } from './reader';

export const FINDERS: readonly Finder[] = [findClaudeCodeSessions, findCodexSessions, findPiSessions];

/** The workspace's sessions in other agents' folders, newest first, each once. */
export async function findSessions(surroundings: Surroundings): Promise<FoundSession[]> {
  const results = await Promise.allSettled(FINDERS.map(async (find) => find(surroundings)));
  const found = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const newest = new Map<string, FoundSession>();
  for (const session of found.sort((a, b) => b.updatedAt - a.updatedAt)) {
    const key = `${session.agent}/${session.id}`;
    if (!newest.has(key)) newest.set(key, session);
  }
  return [...newest.values()];
}
