// Where words fit beside the tree's shape when it is seen from afar. Lengths are in screen pixels.
import type { Piece } from './fold';
import { bottomOf, GAP } from './layout';
import { centreOf } from './shape';

export const LINE = 12;
const CLEARANCE = 12;
const NARROWEST = 22;
const WIDEST = 440;

export interface Caption {
  piece: Piece;
  /** The side of its dot that it is on, and where it touches that side. */
  side: 'left' | 'right';
  x: number;
  y: number;
  room: number;
}

/** A strip of the screen, one line high: the x of each branch that crosses it, and the y of its caption. */
interface Row {
  lanes: Set<number>;
  written: Map<number, number>;
}

/**
 * As many captions as fit without touching each other or a branch; the earlier piece wins a place.
 * Side branches all lie to the right, so where there are any, the first column's go to the left.
 */
export function captionsOf(pieces: readonly Piece[], zoom: number, hasBranches: boolean): Caption[] {
  const scale = { x: zoom, y: zoom };
  const rows = new Map<number, Row>();
  const rowsOver = (top: number, bottom: number): Row[] => {
    const over = [];
    for (let at = Math.floor(top / LINE); at <= bottom / LINE; at++) {
      const row: Row = rows.get(at) ?? { lanes: new Set(), written: new Map() };
      rows.set(at, row);
      over.push(row);
    }
    return over;
  };
  for (const piece of pieces) {
    const [x, y] = centreOf(piece, scale);
    const top = Math.min((piece.y - GAP) * zoom, y - LINE / 2);
    for (const { lanes } of rowsOver(top, Math.max(bottomOf(piece) * zoom, y + LINE / 2))) lanes.add(x);
  }

  return pieces.flatMap((piece): Caption[] => {
    const [x] = centreOf(piece, scale);
    // Not rounded, or evenly spaced turns would be thinned unevenly.
    const y = ((piece.y + bottomOf(piece)) / 2) * zoom;
    const isCrowded = rowsOver(y - LINE, y + LINE).some(
      ({ written }) => Math.abs((written.get(x) ?? Infinity) - y) < LINE,
    );
    if (isCrowded || !piece.parent) return [];
    const side = hasBranches && piece.x === 0 ? 'left' : 'right';
    let room = WIDEST;
    for (const { lanes } of side === 'right' ? rowsOver(y - LINE / 2, y + LINE / 2) : []) {
      for (const lane of lanes) if (lane > x) room = Math.min(room, lane - x - 1.5 * CLEARANCE);
    }
    if (room < NARROWEST) return [];
    rowsOver(y, y)[0]?.written.set(x, y);
    return [{ piece, side, x: side === 'left' ? x - CLEARANCE : x + CLEARANCE, y, room }];
  });
}
