// Groups entries into turns, one entry at a time.
import type { Node, Turn } from './node';

export type { Node, Turn };

export const isSummary = (turn: Turn): boolean =>
  turn.kind === 'compaction' || turn.kind === 'branch_summary';

/** Puts a new node in the turn that it continues, or in a new one. */
export function attach(node: Node, turns: Turn[]): Node {
  const { parent, type } = node;
  if (parent) parent.children++;

  const opensTurn = type === 'prompt' || type === 'compaction' || type === 'branch_summary';
  const continued = parent && !opensTurn ? turnToContinue(node, parent, turns) : undefined;
  if (continued) {
    continued.last = node;
    continued.size++;
  }
  node.turn = continued ?? openTurn(node, type);
  if (!continued) turns.push(node.turn);
  return node;
}

/** A prompt sent while another agent was still answering does not split that answer in two. */
const isAnswerGoingOn = (node: Node, parent: Node): boolean =>
  parent === parent.turn.last &&
  (node.head.type !== 'note' || !!node.head.isSteer) &&
  !isSummary(parent.turn);

function turnToContinue(node: Node, parent: Node, turns: Turn[]): Turn | undefined {
  if (parent.children > 1 && !isAnswerGoingOn(node, parent)) return undefined;
  if (!isSummary(parent.turn)) return parent.turn;

  // The answer goes on after a summary, so the summary was inside a turn and not between two.
  const before = parent.parent;
  if (before?.children !== 1 || isSummary(before.turn)) return undefined;
  turns.splice(turns.lastIndexOf(parent.turn), 1);
  before.turn.size++;
  return (parent.turn = before.turn);
}

function openTurn(node: Node, type: Node['type']): Turn {
  const above = node.parent?.turn;
  const number = above?.number ?? 0;
  if (type === 'prompt') return newTurn(node, 'prompt', above, number + 1, node);
  if (type === 'compaction' || type === 'branch_summary') return newTurn(node, type, above, number);
  const retried = promptedTurn(above);
  return retried
    ? newTurn(node, 'retry', retried.parent, number, retried.prompt)
    : newTurn(node, 'preamble', above, number);
}

function newTurn(
  first: Node,
  kind: Turn['kind'],
  parent: Turn | undefined,
  number: number,
  prompt?: Node,
): Turn {
  const size = prompt ? first.depth - prompt.depth + 1 : 1;
  return { id: first.id, parent, kind, number, prompt, first, last: first, size };
}

/** The turn itself, or the nearest one above it that has a prompt. */
export function promptedTurn(turn: Turn | undefined): Turn | undefined {
  while (turn && !turn.prompt) turn = turn.parent;
  return turn;
}

/** From a node or a turn up to its root. */
export function* lineage<T extends { readonly parent: T | undefined }>(start: T | undefined): Generator<T> {
  for (let step = start; step; step = step.parent) yield step;
}

/** From the root down to a node or a turn. */
export function pathTo<T extends { readonly parent: T | undefined }>(end: T | undefined): T[] {
  const path: T[] = [];
  for (let step = end; step; step = step.parent) path.push(step);
  return path.reverse();
}

/** The entries that going from one node to another leaves and enters, each oldest first. */
export function divergence(from: Node | undefined, to: Node | undefined): { left: Node[]; entered: Node[] } {
  const left: Node[] = [];
  const entered: Node[] = [];
  while (from !== to) {
    if (from && from.depth > (to?.depth ?? -1)) {
      left.push(from);
      from = from.parent;
    } else if (to) {
      entered.push(to);
      to = to.parent;
    }
  }
  return { left: left.reverse(), entered: entered.reverse() };
}

/** A turn's entries, prompt first. `last` is where a path leaves it, if that is before its end. */
export function nodesOf(turn: Turn, last = turn.last): Node[] {
  const nodes: Node[] = [];
  for (const node of lineage(last)) {
    nodes.push(node);
    if (node === (turn.prompt ?? turn.first)) break;
  }
  return nodes.reverse();
}

/** The entry that a turn grew from: where to stand to ask it again. */
export function idBefore(turn: Turn): string | null {
  return (turn.prompt ?? turn.first).parent?.id ?? null;
}
