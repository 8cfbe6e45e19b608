import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { TurnDetail } from '../../src/views/graph/protocol';
import { Facts } from '../canvas/card-face';
import { differences } from '../core/differences';
import type { Turn } from '../core/outline';
import { nameOf } from '../core/words';
import { useAnswer } from '../state/answer';
import { useCard } from '../state/cards';
import { keepMarked, rangesIn } from '../ui/highlights';
import { Markdown } from './markdown';
import { Waiting } from './waiting';

interface PairProps {
  left: Turn | undefined;
  right: Turn | undefined;
  isMarked: boolean;
}

/** A turn of each branch, with the words in which their replies differ marked. */
export function Pair({ left, right, isMarked }: PairProps): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [isUnlike, setUnlike] = useState(false);
  useEffect(() => {
    const pair = ref.current;
    if (!pair || !isMarked) return undefined;
    return keepMarked(pair, () => {
      const [one, other] = pair.querySelectorAll('.said-reply');
      if (!one || !other) return {};
      const spans = differences(one.textContent, other.textContent);
      setUnlike(!spans);
      return spans ? { removed: rangesIn(one, spans[0]), added: rangesIn(other, spans[1]) } : {};
    });
  }, [isMarked]);
  return (
    <div ref={ref} className="pair">
      {left ? <Half turn={left} /> : <div />}
      {right ? <Half turn={right} /> : <div />}
      {isMarked && isUnlike && <p className="unlike">These replies have too little in common to mark.</p>}
    </div>
  );
}

function Half({ turn }: { turn: Turn }): ReactElement {
  const card = useCard(turn.id);
  const { value, error } = useAnswer({ type: 'turn', turnId: turn.id }, card);
  return (
    <article>
      <header>
        <h4>{nameOf(turn)}</h4>
        {card && <Facts turn={turn} card={card} isLive={false} />}
      </header>
      {value ? (
        <>
          <Said type="prompt" detail={value} />
          <Said type="reply" detail={value} />
        </>
      ) : (
        <Waiting error={error} />
      )}
    </article>
  );
}

function Said({ type, detail }: { type: 'prompt' | 'reply'; detail: TurnDetail }): ReactElement | false {
  const texts = detail.steps.flatMap((step) => (step.type === type ? step.text : []));
  return (
    texts.length > 0 && (
      <div className={`said said-${type}`}>
        <Markdown text={texts.join('\n\n')} />
      </div>
    )
  );
}
