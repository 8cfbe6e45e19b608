// Who answers when a command does not say.
import type { AgentDirectory } from '../../agents/agent';
import { lineage } from '../../tree/turns';
import type { Session } from '../../sessions/session';
import type { WindowState } from '../../editor/window/window-state';

const MOST_REMEMBERED = 200;

/** The one chosen in the session, or else the program that it came from, or else the window's last choice. */
export async function usualAgentId(
  agents: AgentDirectory,
  { values }: WindowState,
  session: Session | undefined,
): Promise<string | undefined> {
  const chosen = session && new Map(values.sessionAgents).get(session.id);
  if (chosen !== undefined || !session) return chosen ?? values.agentId;
  const program = await lastAuthorOf(session);
  return program && (await agents.takesOn?.(program)) ? program : values.agentId;
}

export function choose(state: WindowState, session: Session | undefined, agentId: string): void {
  const others = state.values.sessionAgents.filter(([id]) => id !== session?.id).slice(-MOST_REMEMBERED);
  state.update({ agentId, sessionAgents: session ? [...others, [session.id, agentId]] : others });
}

async function lastAuthorOf(session: Session): Promise<string | undefined> {
  const { tree } = session;
  for (const node of lineage(tree.leaf)) {
    if (node.head.type === 'reply' && !tree.drafts.has(node.head.id))
      return (await session.read([node]))[0]?.body.source?.agent;
  }
  return undefined;
}
