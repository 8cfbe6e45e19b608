// The tree as a few SVG paths, for the minimap and for far zoom.
import type { Piece } from './fold';
import { GAP, WIDTH } from './layout';

export interface Scale {
  x: number;
  y: number;
}

export function centreOf(piece: Piece, scale: Scale): [x: number, y: number] {
  return [Math.round((piece.x + WIDTH / 2) * scale.x), Math.round((piece.y + piece.height / 2) * scale.y)];
}

/** Each piece's link to its parent. Links that round to the same points are drawn once. */
export function linksOf(pieces: readonly Piece[], scale: Scale): string {
  const links = new Set<string>();
  for (const piece of pieces) {
    if (!piece.parent) continue;
    const [[fromX, fromY], [x, y]] = [centreOf(piece.parent, scale), centreOf(piece, scale)];
    if (fromX !== x) links.add(`M${fromX} ${fromY}V${Math.round((piece.y - GAP / 2) * scale.y)}H${x}V${y}`);
    else if (fromY !== y) links.add(`M${x} ${fromY}V${y}`);
  }
  return [...links].join('');
}

/** A dot for each piece, when stroked with round caps. */
export function dotsOf(pieces: readonly Piece[], scale: Scale): string {
  return [...new Set(pieces.map((piece) => `M${centreOf(piece, scale).join(' ')}h0`))].join('');
}
