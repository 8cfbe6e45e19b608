// A step is a call with its result. A path may leave a turn at any of them.
import type { SessionTree } from './tree';
import { type Node, nodesOf, type Turn } from './turns';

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
