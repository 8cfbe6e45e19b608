import { type EdgeProps, Handle, Position } from '@xyflow/react';
import { type FunctionComponent, memo, type ReactElement } from 'react';
import { bottomOf, GAP, WIDTH } from '../core/layout';
import { isLeaving, isOnPath, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import type { PieceEdge } from './elements';

const BEND = 12;

/** It goes by the layout. React Flow's own ends are measured on screen, and are a fraction off after a resize. */
export function Link({ data }: EdgeProps<PieceEdge>): ReactElement | undefined {
  const onPath = useNavigator((state) => data && isOnPath(state, data.piece));
  const leaving = useNavigator((state) => data && isLeaving(state, data.piece));
  const parent = data?.piece.parent;
  if (!parent) return undefined;
  const [sourceX, sourceY] = [parent.x + WIDTH / 2, bottomOf(parent)];
  const [targetX, targetY] = [data.piece.x + WIDTH / 2, data.piece.y];
  const bus = targetY - GAP / 2;
  const sideways = `V${bus - BEND}q0 ${BEND} ${BEND} ${BEND}H${targetX - BEND}q${BEND} 0 ${BEND} ${BEND}`;
  return (
    <path
      className={classes('link-line', {
        'on-path': onPath,
        leaving,
        dashed: data.piece.content.type === 'forkLink',
      })}
      d={`M${sourceX} ${sourceY}${targetX > sourceX ? sideways : ''}V${targetY}`}
    />
  );
}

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
