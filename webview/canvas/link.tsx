import { type EdgeProps, Handle, Position } from '@xyflow/react';
import { type FunctionComponent, memo, type ReactElement } from 'react';
import { GAP } from '../core/layout';
import { isLeaving, isOnPath, useGraph } from '../state/store';
import { classes } from '../ui/classes';
import type { PieceEdge } from './elements';

const BEND = 12;

export function Link({ data, sourceX, sourceY, targetX, targetY }: EdgeProps<PieceEdge>): ReactElement {
  const onPath = useGraph((state) => data && isOnPath(state, data.piece));
  const leaving = useGraph((state) => data && isLeaving(state, data.piece));
  const bus = targetY - GAP / 2;
  const sideways = `V${bus - BEND}q0 ${BEND} ${BEND} ${BEND}H${targetX - BEND}q${BEND} 0 ${BEND} ${BEND}`;
  return (
    <path
      className={classes('link-line', {
        'on-path': onPath,
        leaving,
        dashed: data?.piece.content.type === 'door',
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
