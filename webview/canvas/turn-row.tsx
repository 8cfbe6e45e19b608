import type { NodeProps } from '@xyflow/react';
import type { ReactElement } from 'react';
import { isNumbered } from '../core/layout';
import type { OutlineTurn } from '../core/outline';
import { figure, KIND_ICONS, nameOf, plain } from '../core/words';
import { useAnswer } from '../state/answer';
import { useNavigator } from '../state/store';
import { FateFact } from '../ui/fate';
import { Icon } from '../ui/icon';
import { Lines } from '../ui/lines';
import { Tags } from '../ui/tags';
import { Status } from './card-face';
import { inLane, type PieceNode } from './elements';
import { MarkButtons, MoveButtons } from './turn-buttons';
import { useTurn } from './use-turn';

/** A turn as a row of a commit graph. */
export function TurnRow({ id, data: { piece } }: NodeProps<PieceNode<'turn'>>): ReactElement {
  const { turn } = piece.content;
  const { element, card, label, isLeaf, isLive, sibling } = useTurn(piece, 'turn-row');
  return (
    <div {...element} style={inLane(piece)}>
      {turn.day && (
        <time className="day">{new Date(turn.day).toLocaleDateString([], { dateStyle: 'full' })}</time>
      )}
      <span className="dot" />
      {isNumbered(turn) ? (
        <b>{figure(turn.number)}</b>
      ) : (
        <b>
          <Icon name={KIND_ICONS[turn.kind] ?? 'note'} /> {nameOf(turn)}
        </b>
      )}
      {sibling && <span className="sibling">{sibling}</span>}
      <MarkButtons turnId={id} marks={card?.marks} tabIndex={element.tabIndex} />
      <span className="prompt" title={card?.prompt} dir="auto">
        {card && (isNumbered(turn) ? card.prompt || 'No text' : plain(card.prompt))}
      </span>
      <Tags label={label} isCurrent={isLeaf} />
      {card && (
        <span className="facts">
          <Status turn={turn} card={card} isLive={isLive} isBrief />
          <FateFact card={card} />
          {card.files > 0 && <ChangedLines turn={turn} />}
        </span>
      )}
      <MoveButtons turn={turn} tabIndex={element.tabIndex} />
    </div>
  );
}

function ChangedLines({ turn }: { turn: OutlineTurn }): ReactElement {
  const { value } = useAnswer(
    { type: 'files', right: turn.id },
    useNavigator(() => turn.revision),
  );
  return <Lines files={value?.files ?? []} />;
}
