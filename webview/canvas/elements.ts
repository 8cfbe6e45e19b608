// Pieces as React Flow's nodes and edges. Sizes and handles are given, so nothing is measured.
import { type Edge, type Node, Position } from '@xyflow/react';
import type { CSSProperties } from 'react';
import type { Style } from '../core/filters';
import type { Content, Piece } from '../core/fold';
import { WIDTH } from '../core/layout';

export type PieceNode<Type extends Content['type'] = Content['type']> = Node<{
  piece: Piece<Extract<Content, { type: Type }>>;
}>;
export type PieceEdge = Edge<{ piece: Piece }>;

// React Flow skips an element that is the same object as before.
const nodes = new WeakMap<Piece, PieceNode>();

/** A row starts at the left edge whatever its lane, and `rows.css` gives it the canvas's width. */
export function nodeFor(piece: Piece, style: Style): PieceNode {
  const { height } = piece;
  const node = nodes.get(piece) ?? {
    id: piece.id,
    type: piece.content.type,
    position: { x: style === 'rows' ? 0 : piece.x, y: piece.y },
    data: { piece },
    width: WIDTH,
    height,
    measured: { width: WIDTH, height },
    handles: [
      { type: 'target', position: Position.Top, x: WIDTH / 2, y: 0, width: 0, height: 0 },
      { type: 'source', position: Position.Bottom, x: WIDTH / 2, y: height, width: 0, height: 0 },
    ],
  };
  nodes.set(piece, node);
  return node;
}

export function edgesFor(piece: Piece): PieceEdge[] {
  const { id, parent } = piece;
  return parent
    ? [
        {
          id,
          type: 'link',
          source: parent.id,
          target: id,
          data: { piece },
          domAttributes: { 'aria-hidden': true },
        },
      ]
    : [];
}

/** `rows.css` indents by it. */
export const inLane = ({ x }: Piece): CSSProperties => ({ '--lane': `${x}px` }) as CSSProperties;
