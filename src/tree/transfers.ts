// A transfer takes turns' changes out of a branch or brings them in. It is a node of its own, as a commit is in git.
import type { ConversationEntry, HeadOf } from './entries';
import type { SessionTree } from './tree';
import type { Node, Turn } from './turns';

export type Transfer = NonNullable<HeadOf<'branch_summary'>['transfer']>;

export function transferOf(turn: Turn | undefined): Transfer | undefined {
  const head = turn?.kind === 'branch_summary' ? turn.first.head : undefined;
  return head?.type === 'branch_summary' ? head.transfer : undefined;
}

/** The transfers of a path that no later one has reverted whole. */
export function transfersInForce(newestFirst: Iterable<Turn>): Transfer[] {
  const [inForce, reverted] = [[] as Transfer[], new Set<string>()];
  for (const turn of newestFirst) {
    const transfer = reverted.has(turn.id) ? undefined : transferOf(turn);
    if (transfer) inForce.push(transfer);
    if (transfer?.kind === 'revert' && !transfer.isPartial)
      for (const id of transfer.turnIds) reverted.add(id);
  }
  return inForce;
}

/** The turns that a path hides from its agent. A transfer that is itself dropped hides nothing. */
export function droppedOn(tree: SessionTree, newestFirst: Iterable<Turn>): Map<Turn, Turn> {
  const droppedBy = new Map<Turn, Turn>();
  for (const turn of newestFirst) {
    const transfer = droppedBy.has(turn) ? undefined : transferOf(turn);
    for (const id of transfer?.isDrop ? transfer.turnIds : []) {
      const dropped = tree.turn(id);
      if (dropped) droppedBy.set(dropped, turn);
    }
  }
  return droppedBy;
}

const droppedAmong = (tree: SessionTree, path: Node[]): Map<Turn, Turn> =>
  droppedOn(tree, path.flatMap((node) => (node.type === 'branch_summary' ? node.turn : [])).reverse());

export function withoutDropped(tree: SessionTree, path: Node[]): Node[] {
  const dropped = droppedAmong(tree, path);
  const prompts = new Set([...dropped.keys()].map(({ prompt }) => prompt));
  return dropped.size === 0 ? path : path.filter((node) => !dropped.has(node.turn) && !prompts.has(node));
}

/**
 * Takes the entries of `withoutDropped`. What was said between a dropped turn and its dropping loses its reasoning and
 * its agent's own records, since a provider refuses reasoning that was signed over another history.
 */
export function asRewritten(tree: SessionTree, entries: ConversationEntry[]): ConversationEntry[] {
  const path = entries.flatMap(({ id }) => tree.node(id) ?? []);
  const spans = [...droppedAmong(tree, path)].map(
    ([turn, by]) => [turn.first.depth, by.first.depth] as const,
  );
  if (spans.length === 0) return entries;
  return entries.map((entry) => {
    const depth = tree.node(entry.id)?.depth ?? 0;
    if (!spans.some(([from, to]) => from < depth && depth < to)) return entry;
    const { reasoning, providerState, source, ...rest } = entry.body;
    const body = { ...rest, ...(source && { source: { ...source, native: undefined } }) };
    if (entry.type !== 'compaction' || entry.firstKeptId === null) return { ...entry, body };
    const keptDepth = tree.node(entry.firstKeptId)?.depth ?? depth;
    return { ...entry, body, firstKeptId: path.find((node) => node.depth >= keptDepth)?.id ?? null };
  });
}
