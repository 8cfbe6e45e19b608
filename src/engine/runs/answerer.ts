import { KNOWN_PROGRAMS } from '../../agents/acp/programs';
import type { AgentDirectory } from '../../agents/agent';
import type { Session } from '../../sessions/session';
import type { HeadOf } from '../../tree/entries';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node, type Turn } from '../../tree/turns';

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

/** The program that gave the last reply, if the session can go on with it. */
export async function lastProgramOf(agents: AgentDirectory, session: Session): Promise<string | undefined> {
  const { tree } = session;
  for (const node of lineage(tree.leaf)) {
    if (node.head.type !== 'reply' || tree.drafts.has(node.head.id)) continue;
    const program = (await session.read([node]))[0]?.body.source?.agent;
    return program && (await agents.takesOn?.(program)) ? program : undefined;
  }
  return undefined;
}
