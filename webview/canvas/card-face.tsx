import type { ReactElement } from 'react';
import type { Card, TurnKind } from '../../src/views/graph/protocol';
import { isNumbered } from '../core/layout';
import type { Turn } from '../core/outline';
import { count, nameOf, plain, when } from '../core/words';
import { useGraph } from '../state/store';
import { Icon } from '../ui/icon';

const ICONS: Partial<Record<TurnKind, string>> = {
  compaction: 'fold',
  branch_summary: 'git-merge',
  preamble: 'note',
};
const LIVE_TAIL = 90;

interface CardFaceProps {
  turn: Turn;
  card: Card | undefined;
  label: string | undefined;
  isLeaf: boolean;
  isLive: boolean;
}

export function CardFace({ turn, card, label, isLeaf, isLive }: CardFaceProps): ReactElement {
  const tail = useGraph(({ liveText }) => (isLive ? liveText.slice(-LIVE_TAIL).toWellFormed() : ''));
  const tags = (
    <div className="tags">
      {label && (
        <span className="tag label" title={label}>
          <Icon name="tag" />
          <span>{label}</span>
        </span>
      )}
      {isLeaf && <span className="tag current">Current</span>}
    </div>
  );

  if (!isNumbered(turn)) {
    return (
      <>
        {tags}
        <div className="card-head">
          <Icon name={ICONS[turn.kind] ?? 'note'} />
          <span className="prompt">{nameOf(turn)}</span>
        </div>
        <p className="reply">{card && plain(card.prompt)}</p>
      </>
    );
  }
  return (
    <>
      {tags}
      <div className="card-head">
        <span className="number">{turn.number}</span>
        <span className="prompt" title={card?.prompt} dir="auto">
          {card && (card.prompt || 'No text')}
        </span>
      </div>
      <p className="reply" dir="auto">
        {plain(tail || (card?.reply ?? ''))}
      </p>
      {card && <Facts turn={turn} card={card} isLive={isLive} />}
    </>
  );
}

export function Facts({ turn, card, isLive }: { turn: Turn; card: Card; isLive: boolean }): ReactElement {
  return (
    <div className="facts">
      {isLive && <Fact icon="loading codicon-modifier-spin" text="Replying" />}
      {!isLive && card.status === 'failed' && <Fact icon="error" text="Failed" />}
      {!isLive && card.status === 'interrupted' && <Fact icon="debug-pause" text="Interrupted" />}
      {turn.kind === 'retry' && <Fact icon="refresh" text="Retry" />}
      {card.tools > 0 && <Fact icon="tools" text={`${card.tools}`} title={count(card.tools, 'tool call')} />}
      {card.files > 0 && (
        <Fact icon="diff" text={`${card.files}`} title={`${count(card.files, 'file')} changed`} />
      )}
      <span className="model">{card.model}</span>
      <time>{when(card.time)}</time>
    </div>
  );
}

function Fact({ icon, text, title }: { icon: string; text: string; title?: string }): ReactElement {
  return (
    <span className="fact" title={title} role={title && 'img'} aria-label={title}>
      <Icon name={icon} />
      {text}
    </span>
  );
}
