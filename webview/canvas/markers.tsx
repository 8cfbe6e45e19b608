// The nodes that are not turns.
import type { NodeProps } from '@xyflow/react';
import type { ReactElement } from 'react';
import { count, figure } from '../core/words';
import { activate } from '../state/navigation';
import { isLeaving, isOnPath, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Icon } from '../ui/icon';
import type { PieceNode } from './elements';
import { useRovingFocus } from './focus';

export function StartNode(): ReactElement {
  const isLeaf = useNavigator((state) => !state.outline.leaf);
  return <div className={classes('start', { leaf: isLeaf })}>{isLeaf ? 'Start · Current' : 'Start'}</div>;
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
  const { kind, sessionId, title } = piece.content.forkLink;
  return (
    <button {...useRovingFocus<HTMLButtonElement>(id)} className="fork-link" onClick={() => activate(piece)}>
      <Icon name={kind === 'fork' ? 'repo-forked' : 'reply'} />
      <span className="fork-link-text">
        <strong>{kind === 'fork' ? `Open fork ${sessionId}` : `Back to source ${sessionId}`}</strong>{' '}
        <span>{title}</span>
      </span>
      <Icon name="arrow-right" />
    </button>
  );
}
