import { KNOWN_PROGRAMS } from '../../agents/acp/programs';
import type { AgentDirectory } from '../../agents/agent';
import type { Session } from '../../sessions/session';
import type { HeadOf } from '../../tree/entries';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node, nodesOf, type Turn } from '../../tree/turns';

/** An agent's own records name only its model, and one path may pass through several agents. */
export function answererOf(tree: SessionTree, turn: Turn, model: string | undefined): string | undefined {
  const handover = tree.entriesOf('handover').findLast(({ parentId }) => tree.turn(parentId) === turn);
  const name = KNOWN_PROGRAMS.find(({ id }) => id === handover?.agent)?.name;
  return [...new Set([name, model])].filter(Boolean).join(' · ') || undefined;
}

/** What a copy of these entries needs, to say who answered. */
export function handoversOf(tree: SessionTree, nodes: Node[]): HeadOf<'handover'>[] {
  const handovers = tree.entriesOf('handover');
  const copied = new Set<Node | undefined>(handovers.length > 0 ? nodes : []);
  return handovers.filter(({ parentId }) => copied.has(tree.node(parentId)));
}

/** The id of the agent that answered a turn, if it can go on here. */
export async function agentIdOf(
  agents: AgentDirectory,
  session: Session,
  turn: Turn,
): Promise<string | undefined> {
  const prompt = turn.prompt?.head;
  const id = prompt?.type === 'prompt' ? prompt.agent : undefined;
  if (id !== undefined) return agents.idOf?.({ id });
  const last = nodesOf(turn).findLast((node) => node.type === 'reply' && !session.tree.drafts.has(node.id));
  const [reply] = await session.read(last ? [last] : []);
  return reply?.type === 'reply'
    ? agents.idOf?.({ program: reply.body.source?.agent, model: reply.model })
    : undefined;
}

/** The same for the turn that a prompt would follow. At the start, that is the session's newest. */
export async function lastAgentIdOf(agents: AgentDirectory, session: Session): Promise<string | undefined> {
  const { tree } = session;
  const isAnswered = ({ prompt, last }: Turn): boolean =>
    prompt?.head.type === 'prompt' && (prompt.head.agent !== undefined || last !== prompt);
  for (const turn of lineage(tree.leaf?.turn ?? tree.turns.at(-1)))
    if (isAnswered(turn)) return agentIdOf(agents, session, turn);
  return undefined;
}
