import type { Piece } from './fold';
import { bottomOf, type Box, GAP, type Layout, WIDTH } from './layout';

export function intersects(piece: Piece, box: Box): boolean {
  const across = piece.x < box.x + box.width && piece.x + WIDTH > box.x;
  return across && piece.y < box.y + box.height && bottomOf(piece) > box.y;
}

/**
 * The pieces that are in a box, or whose link to their parent crosses it. Links to siblings beyond
 * its right edge lie on one line, so the nearest stands for them all, beside any that `matters`.
 */
export function piecesIn(layout: Layout, box: Box, matters: (piece: Piece) => boolean): Piece[] {
  const crossed = new Set<Piece>();
  const right = box.x + box.width;
  return layout.pieces.filter((piece) => {
    const { parent } = piece;
    if (piece.y - GAP > box.y + box.height || bottomOf(piece) < box.y || piece.x + WIDTH < box.x)
      return false;
    if (piece.x < right) return true;
    if (!parent || parent.x > right || piece.y < box.y) return false;
    const isNearest = !crossed.has(parent);
    crossed.add(parent);
    return isNearest || matters(piece);
  });
}

export function nearestTo(layout: Layout, x: number, y: number): Piece {
  const distance = (piece: Piece): number =>
    Math.hypot(piece.x + WIDTH / 2 - x, (piece.y + bottomOf(piece)) / 2 - y);
  return layout.pieces.reduce((best, piece) => (distance(piece) < distance(best) ? piece : best));
}
