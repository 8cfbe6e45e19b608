import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Piece } from '../core/fold';
import { dotsOf, linksOf, type Scale } from '../core/shape';
import { getState, isOnPath, useGraph } from '../state/store';

interface ShapeProps {
  pieces: Piece[];
  scale: Scale;
  hasDots: boolean;
}

/** The tree as lines and dots, with the path, labels, search hits and leaf picked out. */
export function Shape({ pieces, scale, hasDots }: ShapeProps): ReactElement {
  const [leafId, labels, found] = useGraph(
    useShallow(({ session, labels, search }) => [session?.leafId, labels, search?.ids] as const),
  );
  const state = getState();
  const path = pieces.filter((piece) => isOnPath(state, piece));
  const dots = (among: Piece[], test: (piece: Piece) => unknown): string => dotsOf(among.filter(test), scale);
  const isTurn = ({ content }: Piece): boolean => hasDots && content.type === 'turn';
  return (
    <g className="shape">
      <path className="lines" d={linksOf(pieces, scale)} />
      <path className="dots" d={dots(pieces, isTurn)} />
      <path className="lines on-path" d={linksOf(path, scale)} />
      <path className="dots on-path" d={dots(path, isTurn)} />
      <path className="dots labelled" d={dots(pieces, ({ id }) => labels.has(id))} />
      <path className="dots hit" d={dots(pieces, ({ id }) => found?.has(id))} />
      <path className="dots halo" d={dots(path, ({ id }) => id === leafId)} />
      <path className="dots leaf" d={dots(path, ({ id }) => id === leafId)} />
    </g>
  );
}
