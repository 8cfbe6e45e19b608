import type { ReactElement } from 'react';
import type { Card } from '../../src/api/page/views';
import { isNumbered } from '../core/layout';
import type { OutlineTurn } from '../core/outline';
import { count, figure, KIND_ICONS, nameOf, opening, plain, VERDICTS, when } from '../core/words';
import { useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Icon } from '../ui/icon';
import { Tags } from '../ui/tags';
import type { ShownTurn } from './use-turn';

const MISHAPS = {
  'too-long': { icon: 'warning', text: 'Too long for the model' },
  failed: { icon: 'error', text: 'Failed' },
  interrupted: { icon: 'debug-pause', text: 'Interrupted' },
};
const LIVE_TAIL = 70;
/** A longer prompt takes one of the reply's two lines. */
const ONE_LINE = 25;

type CardFaceProps = Omit<ShownTurn, 'element'> & { turn: OutlineTurn };

export function CardFace({ turn, card, label, isLeaf, isLive, sibling }: CardFaceProps): ReactElement {
  const tail = useNavigator(
    ({ live }) => (isLive && live.get(turn.id)?.at(-1)?.tail.slice(-LIVE_TAIL).toWellFormed()) || '',
  );
  const tags = (
    <div className="tags">
      {card?.fromStep && (
        <span className="tag step" title="It starts inside the turn above, not at its end">
          From step {figure(card.fromStep)}
        </span>
      )}
      {sibling && (
        <span className="tag step" title="Its place among the branches that start here">
          {sibling}
        </span>
      )}
      <Tags label={label} isCurrent={isLeaf} />
    </div>
  );

  if (!isNumbered(turn)) {
    return (
      <>
        {tags}
        <div className="card-head">
          <Icon name={KIND_ICONS[turn.kind] ?? 'note'} />
          <span className="prompt">{nameOf(turn)}</span>
        </div>
        <p className="reply">{card && plain(card.prompt)}</p>
      </>
    );
  }
  return (
    <>
      {tags}
      <div className={classes('card-head', { wordy: (card?.prompt.length ?? 0) > ONE_LINE })}>
        <span className="number">{turn.number}</span>
        <span className="prompt" title={card?.prompt} dir="auto">
          {card && (card.prompt || 'No text')}
        </span>
      </div>
      <p className="reply" dir="auto">
        {tail ? plain(tail) : opening(card?.reply ?? '')}
        {card && !card.reply && !isLive && <em>{card.tools > 0 ? 'Only tool calls' : 'No reply'}</em>}
      </p>
      {card && <Facts turn={turn} card={card} isLive={isLive} />}
    </>
  );
}

interface FactsProps {
  turn: OutlineTurn;
  card: Card;
  isLive: boolean;
}

export function Status({
  turn,
  card,
  isLive,
  isBrief,
}: FactsProps & { isBrief?: boolean }): ReactElement | undefined {
  const isAsking = useNavigator(({ session }) =>
    session?.runs.some((run) => run.turnId === turn.id && run.approvals.length > 0),
  );
  if (isAsking) return <Fact icon="bell-dot" text="Waiting for you" />;
  if (isLive) return <Fact icon="loading codicon-modifier-spin" text="Running" />;
  if (card.check) return <Fact {...VERDICTS[card.check]} />;
  if (card.lastStep) return <Fact icon="debug-step-over" text={`Ends at step ${figure(card.lastStep)}`} />;
  // People interrupt so many turns that the word would crowd a row's prompt out.
  if (isBrief && card.status === 'interrupted') {
    const { icon, text } = MISHAPS.interrupted;
    return (
      <span className="fact" role="img" aria-label={text} title={text}>
        <Icon name={icon} />
      </span>
    );
  }
  return card.status && <Fact {...MISHAPS[card.status]} />;
}

export function Facts({ turn, card, isLive }: FactsProps): ReactElement {
  return (
    <div className="facts">
      <Status turn={turn} card={card} isLive={isLive} />
      {turn.kind === 'retry' && <Fact icon="refresh" text="Retry" />}
      {card.isSideQuestion && <Fact icon="question" text="Aside" />}
      {card.tools > 0 && !card.check && !card.lastStep && (
        <span className="amount">{count(card.tools, 'tool')}</span>
      )}
      {card.files > 0 && <span className="amount">{count(card.files, 'file')}</span>}
      <span className="model">{card.model}</span>
      {!isLive && !card.status && card.files === 0 && <time>{when(card.time)}</time>}
    </div>
  );
}

function Fact({ icon, text }: { icon: string; text: string }): ReactElement {
  return (
    <span className="fact">
      <Icon name={icon} />
      {text}
    </span>
  );
}
