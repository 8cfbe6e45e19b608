// A branch runs straight down one column, and its side branches take the nearest free column to its
// right. A tidy-tree layout would centre parents over children, which bends the path and moves
// every ancestor when a branch is added.
import type { Style } from './filters';
import { lastTurnOf, type Piece } from './fold';
import type { OutlineTurn } from './outline';

export const WIDTH = 240;
export const COLUMN = WIDTH + 20;
export const GAP = 32;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  style: Style;
  /** Parents first. */
  pieces: Piece[];
  byId: Map<string, Piece>;
  bounds: Box;
}

const HEIGHTS = { start: 24, turn: 104, fold: 32, forkLink: 48 } as const;
const SUMMARY_HEIGHT = 68;

export const isNumbered = ({ kind }: OutlineTurn): boolean => kind === 'prompt' || kind === 'retry';

function cardHeight({ content }: Piece): number {
  return content.type === 'turn' && !isNumbered(content.turn) ? SUMMARY_HEIGHT : HEIGHTS[content.type];
}

export const bottomOf = (piece: Piece): number => piece.y + piece.height;

export function boxOf(piece: Piece): Box {
  return { x: piece.x, y: piece.y, width: WIDTH, height: piece.height };
}

/** `spine` is a path, which is kept in the first column. Elsewhere the oldest child goes straight on. */
export function layOut(start: Piece, spine: readonly OutlineTurn[]): Layout {
  const layout: Layout = { style: 'cards', pieces: [], byId: new Map(), bounds: boxOf(start) };
  // Lower branches are placed first, so each column is free above one height, which rises to the right.
  const freeAbove: number[] = [];
  const pending = [start];

  for (let head; (head = pending.pop());) {
    const lane = laneFrom(head, spine);
    const bottom = bottomOf(lane.at(-1) ?? head);
    const leftmost = head.parent ? head.parent.x / COLUMN + 1 : 0;
    let column = leftmost;
    while ((freeAbove[column] ?? Infinity) < bottom + GAP) column++;
    freeAbove[column] = head.y;
    // The link to the parent passes over the columns in between.
    freeAbove.fill(head.y, leftmost, column);

    for (const [index, piece] of lane.entries()) {
      piece.x = column * COLUMN;
      layout.pieces.push(piece);
      layout.byId.set(piece.id, piece);
      for (const child of piece.children.toReversed()) if (child !== lane[index + 1]) pending.push(child);
    }
    layout.bounds.width = Math.max(layout.bounds.width, head.x + WIDTH);
    layout.bounds.height = Math.max(layout.bounds.height, bottom);
  }
  return layout;
}

/** The pieces that go straight down from one, each given its height on the page. */
function laneFrom(head: Piece, spine: readonly OutlineTurn[]): Piece[] {
  const lane: Piece[] = [];
  for (let piece: Piece | undefined = head; piece; piece = straightOn(piece, spine)) {
    piece.y = piece.parent ? bottomOf(piece.parent) + GAP : 0;
    piece.height = cardHeight(piece);
    lane.push(piece);
  }
  return lane;
}

/** The child that stays in its parent's lane. */
export function straightOn({ children }: Piece, spine: readonly OutlineTurn[]): Piece | undefined {
  const isOnSpine = (piece: Piece): boolean => {
    const turn = lastTurnOf(piece);
    return turn !== undefined && spine[turn.depth] === turn;
  };
  return children.find(isOnSpine) ?? children.find(lastTurnOf);
}
