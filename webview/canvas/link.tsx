import { type EdgeProps, Handle, Position } from '@xyflow/react';
import { type FunctionComponent, memo, type ReactElement } from 'react';
import type { Piece } from '../core/fold';
import { bottomOf, GAP, WIDTH } from '../core/layout';
import { middleOf, ROW } from '../core/rows';
import { isLeaving, isOnPath, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import type { PieceEdge } from './elements';

const BEND = 12;

/** Links go by the layout. React Flow's own ends are measured on screen, and are a fraction off after a resize. */
const drawnAs = (pathOf: (parent: Piece, piece: Piece) => string) =>
  function LinkLine({ data }: EdgeProps<PieceEdge>): ReactElement | undefined {
    const onPath = useNavigator((state) => data && isOnPath(state, data.piece));
    const leaving = useNavigator((state) => data && isLeaving(state, data.piece));
    if (!data?.piece.parent) return undefined;
    const dashed = data.piece.content.type === 'forkLink';
    return (
      <path
        className={classes('link-line', { 'on-path': onPath, leaving, dashed })}
        d={pathOf(data.piece.parent, data.piece)}
      />
    );
  };

/** Between cards. */
export const Link = drawnAs((parent, piece) => {
  const [from, to, bus] = [parent.x + WIDTH / 2, piece.x + WIDTH / 2, piece.y - GAP / 2];
  const sideways = `V${bus - BEND}q0 ${BEND} ${BEND} ${BEND}H${to - BEND}q${BEND} 0 ${BEND} ${BEND}`;
  return `M${from} ${bottomOf(parent)}${to > from ? sideways : ''}V${piece.y}`;
});

/** Between the dots of rows. */
export const Lane = drawnAs((parent, piece) => {
  const [y, above] = [middleOf(piece), middleOf(piece) - ROW];
  return `M${parent.x} ${middleOf(parent)}V${above}C${parent.x} ${y - ROW / 3} ${piece.x} ${above + ROW / 3} ${piece.x} ${y}`;
});

/** Gives a node the two unseen handles that links end on. */
export function linked<Props extends object>(Content: FunctionComponent<Props>): FunctionComponent<Props> {
  return memo((props: Props) => (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Content {...props} />
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  ));
}
