// What the journal's moves imply.
import type { HeadOf } from './entries';
import { statusAt } from './summary';
import type { SessionTree } from './tree';

export type MoveReason = 'branch' | 'rewind' | 'undo' | 'redo' | 'fork' | 'import';
export type Direction = 'undo' | 'redo';

/** These only set where a copied or imported tree starts: nobody moved. */
export const isPlacement = ({ reason }: HeadOf<'move'>): boolean => reason === 'fork' || reason === 'import';

/** Where Undo and Redo would put the leaf; undefined when there is nothing to take back. */
export function retraceTargets(tree: SessionTree): Record<Direction, string | null | undefined> {
  const stacks: Record<Direction, (string | null)[]> = { undo: [], redo: [] };
  for (const { head } of tree.moves) {
    if (isPlacement(head)) continue;
    if (head.reason === 'undo' || head.reason === 'redo') stacks[head.reason].pop();
    else stacks.redo.length = 0;
    stacks[head.reason === 'undo' ? 'redo' : 'undo'].push(head.parentId);
  }
  return { undo: stacks.undo.at(-1), redo: stacks.redo.at(-1) };
}

/** An unfinished turn can be continued until the leaf is moved away from it. */
export function canContinue(tree: SessionTree, id: string | null): boolean {
  const node = tree.node(id);
  if (!node || !statusAt(node.head)) return false;
  return !tree.moves.some(({ head, seq }) => seq > node.seq && (head.parentId === id || head.to === id));
}
