import { memo, type ReactElement } from 'react';
import { type Caption, captionsOf } from '../core/captions';
import type { Piece } from '../core/fold';
import { isNumbered, WIDTH } from '../core/layout';
import type { OutlineTurn } from '../core/outline';
import { count, describeForkLink, figure, nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { select } from '../state/navigation';
import { isOnPath, useNavigator } from '../state/store';
import { classes } from '../ui/classes';

const ROOM_FOR_WORDS = 64;

/** The prompts beside the tree's shape: its table of contents. Where they crowd, landmarks are kept. */
export const Captions = memo(function Captions(props: { pieces: Piece[]; zoom: number }): ReactElement[] {
  const labels = useNavigator((state) => state.labels);
  const found = useNavigator((state) => state.search?.ids);
  const leafId = useNavigator((state) => state.session?.leafId);
  const hasBranches = useNavigator(({ layout }) => layout.bounds.width > WIDTH);
  const rank = ({ id, content, parent, x }: Piece): number =>
    [id === leafId, found?.has(id), labels.has(id), parent?.x !== x, content.type === 'turn', true].indexOf(
      true,
    );
  const ranked = props.pieces.toSorted((a, b) => rank(a) - rank(b));
  return captionsOf(ranked, props.zoom, hasBranches).map((it) => <CaptionView key={it.piece.id} {...it} />);
});

function CaptionView({ piece, side, x, y, room }: Caption): ReactElement {
  const { id, content } = piece;
  const onPath = useNavigator((state) => isOnPath(state, piece));
  const maxWidth = side === 'left' ? `min(${room}px, var(--margin) + ${x}px - 8px)` : room;
  const isTight = room < ROOM_FOR_WORDS;
  return (
    <button
      className={classes(`caption ${side}`, { 'on-path': onPath && content.type === 'turn' })}
      style={{ left: x, top: y, maxWidth }}
      tabIndex={-1}
      onClick={() => select(id, true)}
    >
      {content.type === 'turn' && <TurnWords turn={content.turn} isTight={isTight} />}
      {content.type === 'fold' && (
        <em>{isTight ? `+${figure(content.turns.length)}` : count(content.turns.length, 'turn')}</em>
      )}
      {content.type === 'forkLink' && <em>{describeForkLink(content.forkLink)}</em>}
    </button>
  );
}

function TurnWords({ turn, isTight }: { turn: OutlineTurn; isTight: boolean }): ReactElement {
  const label = useNavigator(({ labels }) => labels.get(turn.id));
  const prompt = useCard(turn.id)?.prompt;
  if (!isNumbered(turn)) return <em>{label ?? nameOf(turn)}</em>;
  return (
    <>
      <b title={label ?? prompt}>{figure(turn.number)}</b>{' '}
      <span title={prompt} dir="auto" hidden={isTight}>
        {label && <strong>{label} · </strong>}
        {prompt}
      </span>
    </>
  );
}
