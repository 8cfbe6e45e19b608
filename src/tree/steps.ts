// A step is a call with its result. A path may leave a turn at any of them.
import { kindOfCall } from './calls';
import type { SessionTree } from './tree';
import { lineage, type Node, nodesOf, type Turn } from './turns';

/** How many steps of its turn are done at an entry. */
export const stepsUpTo = (node: Node): number =>
  nodesOf(node.turn, node).filter(({ type }) => type === 'tool_result').length;

/** Whether a path that leaves its turn at this entry misses some of the answer. */
export function isCutAt(node: Node): boolean {
  for (let later: Node | undefined = node.turn.last; later && later.depth > node.depth; later = later.parent)
    if (later.type === 'reply' || later.type === 'tool_result') return true;
  return false;
}

/** The step of the turn above that a turn grew from, unless it grew from that turn's end. */
export function stepBefore(turn: Turn): number | undefined {
  const { parent } = turn.prompt ?? turn.first;
  return (parent && isCutAt(parent) && stepsUpTo(parent)) || undefined;
}

/** A copy of one path lacks the rest of a turn that the path left early, so such an end is no sign of a stop. */
export function lastCopiedStep({ moves: [placed] }: SessionTree, { last }: Turn): number | undefined {
  const isCopied = placed && ['fork', 'excerpt'].includes(placed.head.reason) && last.seq < placed.seq;
  return isCopied && last.type === 'tool_result' ? stepsUpTo(last) : undefined;
}

/** Whether it is the result of a command, a subagent or an unknown tool. Calls made together count alike. */
export const mayHaveChangedAnything = (node: Node): boolean => commandsBehind(node).length > 0;

/** Of the replies in a row that a result answers, those with such a call. With no reply, it stands for one itself. */
export function commandsBehind(node: Node): Node[] {
  if (node.type !== 'tool_result') return [];
  const replies: Node[] = [];
  for (const above of lineage(node)) {
    if (above.type === 'reply') replies.push(above);
    else if (replies.length > 0) break;
  }
  return replies.length === 0 ? [node] : replies.filter(callsCommand);
}

export const callsCommand = ({ head }: Node): boolean =>
  head.type === 'reply' && !!head.tools?.some((name) => ['run', 'agent', 'other'].includes(kindOfCall(name)));
