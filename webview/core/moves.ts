import type { Piece } from './fold';
import type { Layout } from './layout';

export type Move = 'parent' | 'child' | 'previous' | 'next';

/** Where an arrow key leads. Going down follows the path, or else the straight line. */
export function step(from: Piece, move: Move, isOnPath: (piece: Piece) => boolean): Piece | undefined {
  if (move === 'parent') return from.parent?.parent ? from.parent : undefined;
  if (move === 'child') return from.children.find(isOnPath) ?? leftToRight(from.children)[0];
  const siblings = leftToRight(from.parent?.children ?? []);
  return siblings[siblings.indexOf(from) + (move === 'next' ? 1 : -1)];
}

/** Among rows, up and down go a row at a time, whatever its branch. */
export function stepInRows({ pieces }: Layout, from: Piece, move: Move): Piece | undefined {
  if (move !== 'parent' && move !== 'child') return undefined;
  return pieces[Math.max(1, pieces.indexOf(from) + (move === 'child' ? 1 : -1))] ?? from;
}

const leftToRight = (pieces: Piece[]): Piece[] => pieces.toSorted((a, b) => a.x - b.x);
