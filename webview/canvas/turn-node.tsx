import type { NodeProps } from '@xyflow/react';
import type { ReactElement } from 'react';
import { CardFace } from './card-face';
import type { PieceNode } from './elements';
import { MarkButtons, MoveButtons } from './turn-buttons';
import { useTurn } from './use-turn';

/** A turn as a card. */
export function TurnNode({ id, data: { piece } }: NodeProps<PieceNode<'turn'>>): ReactElement {
  const { turn } = piece.content;
  const { element, ...shown } = useTurn(piece, 'card');
  return (
    <div {...element}>
      <MarkButtons turnId={id} marks={shown.card?.marks} tabIndex={element.tabIndex} />
      <CardFace turn={turn} {...shown} />
      <MoveButtons turn={turn} tabIndex={element.tabIndex} />
    </div>
  );
}
