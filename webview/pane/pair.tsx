import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Facts } from '../canvas/card-face';
import { keyOf, StepView } from '../conversation/step-view';
import { differences } from '../core/differences';
import type { OutlineTurn } from '../core/outline';
import { describeCut, nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { usePart } from '../state/parts';
import { keepMarked, rangesIn } from '../ui/highlights';
import { Paged } from '../ui/paged';
import { Waiting } from '../ui/waiting';

interface PairProps {
  left: OutlineTurn | undefined;
  right: OutlineTurn | undefined;
  /** What follows each turn on its branch, which may cut it short. */
  nextIds: ReadonlyMap<OutlineTurn | null, string>;
  isMarked: boolean;
}

/** A turn of each branch, with the words in which their last replies differ marked. */
export function Pair({ left, right, nextIds, isMarked }: PairProps): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [isUnlike, setUnlike] = useState(false);
  useEffect(() => {
    const pair = ref.current;
    if (!pair || !isMarked) return undefined;
    return keepMarked(pair, () => {
      const [one, other] = [...pair.querySelectorAll('article')].map((half) =>
        [...half.querySelectorAll(':scope > .said-reply')].at(-1),
      );
      if (!one || !other) return {};
      const spans = differences(one.textContent, other.textContent);
      setUnlike(!spans);
      return spans ? { removed: rangesIn(one, spans[0]), added: rangesIn(other, spans[1]) } : {};
    });
  }, [isMarked]);
  return (
    <div ref={ref} className="pair">
      {left ? <Half turn={left} nextId={nextIds.get(left)} /> : <div />}
      {right ? <Half turn={right} nextId={nextIds.get(right)} /> : <div />}
      {isMarked && isUnlike && <p className="unlike">These replies have too little in common to mark.</p>}
    </div>
  );
}

interface HalfProps {
  turn: OutlineTurn;
  nextId: string | undefined;
}

function Half({ turn, nextId }: HalfProps): ReactElement {
  const card = useCard(turn.id);
  const cut = usePart(turn, turn.parts - 1, nextId)?.value?.cut;
  return (
    <article>
      <header>
        <h4>{nameOf(turn)}</h4>
        {cut ? (
          <div className="facts">{describeCut(cut)}</div>
        ) : (
          card && <Facts turn={turn} card={card} isLive={false} />
        )}
      </header>
      <Paged total={turn.parts} size={5}>
        {(part) => <Steps key={part} turn={turn} nextId={nextId} part={part} />}
      </Paged>
    </article>
  );
}

function Steps({ turn, part, nextId }: HalfProps & { part: number }): ReactElement | ReactElement[] {
  const loaded = usePart(turn, part, nextId);
  return (
    loaded?.value?.steps.map((step) => <StepView key={keyOf(step)} step={step} />) ?? (
      <Waiting error={loaded?.error} />
    )
  );
}
