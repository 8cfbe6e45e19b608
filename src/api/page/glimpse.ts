import type { SessionTree } from '../../tree/tree';
import { lineage, type Turn } from '../../tree/turns';
import { cardOf, rowOf } from './projection';
import type { Delta } from './protocol';

/** A page takes so long over more turns than this that it is first shown the end of the path. */
const MOST_SHOWN_AT_ONCE = 20_000;
/** More than fill a screen. */
const GLIMPSED = 12;

/** The last turns of the path as if they were the whole tree. Undefined for a tree that needs no glimpse. */
export function glimpseOf(tree: SessionTree): Omit<Delta, 'session'> | undefined {
  if (tree.turns.length <= MOST_SHOWN_AT_ONCE || !tree.leaf) return undefined;
  const turns: Turn[] = [];
  for (const turn of lineage(tree.leaf.turn)) if (turns.unshift(turn) === GLIMPSED) break;
  return {
    rows: turns.map((turn, index) => rowOf(turn, index - 1)),
    cards: turns.map((turn) => cardOf(tree, turn)),
    grown: [],
  };
}
