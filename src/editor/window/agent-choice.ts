// Who answers when a command does not say.
import type { AgentDirectory } from '../../agents/agent';
import { lastProgramOf } from '../../engine/runs/answerer';
import type { Session } from '../../sessions/session';
import type { WindowState } from './window-state';

const MOST_REMEMBERED = 200;

/** The one chosen in the session, or else the program that it came from, or else the window's last choice. */
export async function usualAgentId(
  agents: AgentDirectory,
  { values }: WindowState,
  session: Session | undefined,
): Promise<string | undefined> {
  const chosen = session && new Map(values.sessionAgents).get(session.id);
  if (chosen !== undefined || !session) return chosen ?? values.agentId;
  return (await lastProgramOf(agents, session)) ?? values.agentId;
}

export function chooseAgent(state: WindowState, session: Session | undefined, agentId: string): void {
  const others = state.values.sessionAgents.filter(([id]) => id !== session?.id).slice(-MOST_REMEMBERED);
  state.update({ agentId, sessionAgents: session ? [...others, [session.id, agentId]] : others });
}
