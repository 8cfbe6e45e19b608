// The nodes that are not turns.
import type { NodeProps } from '@xyflow/react';
import type { ReactElement } from 'react';
import { count, describeForkLink, figure } from '../core/words';
import { activate } from '../state/navigation';
import { isLeaving, isOnPath, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Icon } from '../ui/icon';
import { inLane, type PieceNode } from './elements';
import { useRovingFocus } from './focus';

export function StartNode({ data: { piece } }: NodeProps<PieceNode<'start'>>): ReactElement {
  const isLeaf = useNavigator((state) => !state.outline.leaf);
  return (
    <div style={inLane(piece)} className={classes('start', { leaf: isLeaf })}>
      {isLeaf ? 'Start · Current' : 'Start'}
    </div>
  );
}

export function FoldNode({ id, data: { piece } }: NodeProps<PieceNode<'fold'>>): ReactElement {
  const { turns } = piece.content;
  const onPath = useNavigator((state) => isOnPath(state, piece));
  const leaving = useNavigator((state) => isLeaving(state, piece));
  const found = useNavigator((state) => state.search?.ids);
  const hits = found ? turns.filter((turn) => found.has(turn.id)).length : 0;
  const range = [...new Set([turns[0], turns.at(-1)].map((turn) => figure(turn?.number ?? 0)))];
  return (
    <button
      {...useRovingFocus<HTMLButtonElement>(id)}
      className={classes('fold', { 'on-path': onPath, leaving, hit: hits > 0 })}
      style={inLane(piece)}
      title="Unfold"
      aria-expanded={false}
      onClick={() => activate(piece)}
    >
      <Icon name="unfold" />
      <strong>{count(turns.length, 'turn')}</strong> <span>{range.join('–')}</span>
      {hits > 0 && <span> · {figure(hits)} found</span>}
    </button>
  );
}

export function ForkLinkNode({ id, data: { piece } }: NodeProps<PieceNode<'forkLink'>>): ReactElement {
  const { forkLink } = piece.content;
  return (
    <button
      {...useRovingFocus<HTMLButtonElement>(id)}
      className="fork-link"
      style={inLane(piece)}
      onClick={() => activate(piece)}
    >
      <Icon name={forkLink.kind === 'fork' ? 'repo-forked' : 'reply'} />
      <span className="fork-link-text">
        <strong>{describeForkLink(forkLink)}</strong> <span>{forkLink.title}</span>
      </span>
      <Icon name="arrow-right" />
    </button>
  );
}
