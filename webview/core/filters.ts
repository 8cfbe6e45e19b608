import type { Outline, OutlineTurn } from './outline';

export type Style = 'cards' | 'rows';

export const FILTERS = {
  all: 'All turns',
  path: 'Path only',
  landmarks: 'Branch points and tips',
  labelled: 'Labelled',
} as const;

export type Filter = keyof typeof FILTERS;

/** What to draw of a tree. Its branch points and tips are always drawn. */
export interface Lens {
  /** The children of a turn, or of the start, that are drawn at all. */
  childrenOf(turn: OutlineTurn | null): readonly OutlineTurn[];
  /** Whether a turn stays out of folds. */
  standsOut(turn: OutlineTurn): boolean;
  /** A shorter run before this turn is not worth a click. */
  shortestFold(turn: OutlineTurn): number;
}

export interface Choices {
  filter: Filter;
  /** Turns that the user opened or has seen arrive. */
  opened: ReadonlySet<string>;
  unfolded: boolean;
  /** The path that is drawn straight. It outlasts a move, so that nothing jumps under the pointer. */
  spine: readonly OutlineTurn[];
}

/** Rows are small, so this many at the end of the spine are never folded. */
const UNFOLDED_ROWS = 1000;

export function lensFor(
  outline: Outline,
  labels: ReadonlyMap<string, string>,
  choices: Choices,
  style: Style = 'cards',
): Lens {
  const { filter, opened, unfolded, spine } = choices;
  const { leaf } = outline;
  const every = (turn: OutlineTurn | null): OutlineTurn[] => turn?.children ?? outline.roots;
  const isMarked = (turn: OutlineTurn): boolean =>
    turn === leaf || opened.has(turn.id) || labels.has(turn.id);
  const isRecentRow = (turn: OutlineTurn): boolean =>
    style === 'rows' && spine[turn.depth] === turn && turn.depth >= spine.length - UNFOLDED_ROWS;
  const isNotable = (turn: OutlineTurn): boolean =>
    unfolded ||
    isRecentRow(turn) ||
    turn.kind !== 'prompt' ||
    every(turn.parent).length > 1 ||
    !turn.parent ||
    isMarked(turn);
  // A long side branch would push those above it away from the path.
  const shortestFold = (turn: OutlineTurn): number =>
    style === 'rows' || spine[turn.depth] === turn ? 6 : 3;

  switch (filter) {
    case 'all':
      return { childrenOf: every, standsOut: isNotable, shortestFold };
    case 'path':
      return {
        childrenOf: (turn) => every(turn).filter((child) => outline.isOnPath(child)),
        standsOut: isNotable,
        shortestFold,
      };
    case 'landmarks':
      return { childrenOf: every, standsOut: isMarked, shortestFold: () => 1 };
    case 'labelled': {
      const kept = withAncestors(outline.turns.filter(isMarked));
      return {
        childrenOf: (turn) => every(turn).filter((child) => kept.has(child)),
        standsOut: isMarked,
        shortestFold: () => 1,
      };
    }
  }
}

function withAncestors(turns: OutlineTurn[]): Set<OutlineTurn> {
  const all = new Set(turns);
  // A set's iterator also visits what is added on the way.
  for (const { parent } of all) if (parent) all.add(parent);
  return all;
}
