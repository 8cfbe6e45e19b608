// The tree as a commit graph is drawn: a row for each turn, and a lane for each branch. A side branch comes
// right under the turn that it left, one lane further in, so lanes never cross and text follows its own lane.
import type { Size, Viewport } from './camera';
import type { Style } from './filters';
import type { Piece } from './fold';
import { bottomOf, type Box, type Layout, straightOn } from './layout';
import type { Outline, OutlineTurn } from './outline';

/** These match `rows.css`. */
export const ROW = 28;
const DAY_DIVIDER = 22;
const LANE = 16;
const FIRST_LANE = 22;
/** Branches that lie deeper share the last lane, so that their text has room. */
const MOST_LANES = 10;
/** React Flow's credit stands in the lower corner. */
const PADDING = { top: 6, bottom: 20 };
/** The rows that are kept in sight below one that is revealed. */
const LOOK_AHEAD = 2 * ROW;

/** A tree that is longer or larger than this is not seen whole as cards. */
const CARDS = { longest: 10, most: 24 };

export const styleThatSuits = ({ height, turns }: Outline): Style =>
  height > CARDS.longest || turns.length > CARDS.most ? 'rows' : 'cards';

/** A piece's `x` is where its dot is. */
export function layOutRows(start: Piece, spine: readonly OutlineTurn[]): Layout {
  const [pieces, byId] = [[] as Piece[], new Map<string, Piece>()];
  const pending: [Piece, lane: number][] = [[start, 0]];
  let y = PADDING.top;
  for (let next; (next = pending.pop());) {
    const [piece, lane] = next;
    if (piece.content.type === 'turn' && piece.content.turn.day) y += DAY_DIVIDER;
    piece.x = FIRST_LANE + Math.min(lane, MOST_LANES - 1) * LANE;
    piece.y = y;
    y += piece.height = ROW;
    pieces.push(piece);
    byId.set(piece.id, piece);
    const straight = straightOn(piece, spine);
    if (straight) pending.push([straight, lane]);
    for (const child of piece.children.toReversed()) if (child !== straight) pending.push([child, lane + 1]);
  }
  return { style: 'rows', pieces, byId, bounds: { x: 0, y: 0, width: 0, height: y + PADDING.bottom } };
}

export const middleOf = (piece: Piece): number => piece.y + piece.height / 2;

/** The rows in a box, and those below it whose line passes through it. */
export function rowsIn({ pieces }: Layout, { y, height }: Box): Piece[] {
  return pieces.filter((piece) => {
    if (bottomOf(piece) < y) return false;
    if (piece.y <= y + height) return true;
    // Of many siblings below, the line to the lowest covers the others'.
    const { parent } = piece;
    return (
      parent !== null && parent.y <= y + height && (piece.x === parent.x || piece === parent.children.at(-1))
    );
  });
}

/** Never past either end. */
export const scrolledTo = (top: number, { height }: Box, size: Size): Viewport => ({
  x: 0,
  y: -Math.round(Math.max(0, Math.min(top, height - size.height))),
  zoom: 1,
});

/** The least scrolling that shows a row. With no `from`, as much as fits of what led to it is shown. */
export function showingRow(piece: Piece, bounds: Box, size: Size, from?: Viewport): Viewport {
  const [least, most] = [bottomOf(piece) + LOOK_AHEAD - size.height, piece.y - ROW];
  if (!from) return scrolledTo(Math.min(least, most), bounds, size);
  const isInSight = piece.y >= -from.y && bottomOf(piece) <= size.height - from.y;
  return scrolledTo(isInSight ? -from.y : Math.min(most, Math.max(least, -from.y)), bounds, size);
}
