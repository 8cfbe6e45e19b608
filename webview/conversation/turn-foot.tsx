import type { ReactElement } from 'react';
import type { Card, Cut, TurnItem } from '../../src/api/page/views';
import { isNumbered } from '../core/layout';
import type { OutlineTurn } from '../core/outline';
import { describeCut, describeUsage, figure, lasting, when } from '../core/words';
import { useCard } from '../state/cards';
import { act, setState, useNavigator } from '../state/store';
import { showRace } from '../state/trying';
import { CopyButton } from '../ui/copy-button';
import { FateFact } from '../ui/fate';
import { Icon } from '../ui/icon';
import { Button } from '../ui/toolkit';

/** How a turn ended, and what it took. */
export function TurnFoot({ turn, steps }: { turn: OutlineTurn; steps: TurnItem[] }): ReactElement | null {
  const card = useCard(turn.id);
  const isLive = useNavigator(({ session }) => session?.liveIds.includes(turn.id));
  const canContinue = useNavigator(({ session }) => session?.canContinue && session.leafId === turn.id);
  const isAside = useNavigator(({ pane }) => pane?.type === 'aside');
  if (!isNumbered(turn) || isLive) return null;
  const [answer, last] = [steps.findLast((step) => step.type === 'reply'), steps.at(-1)];
  return (
    <div className="turn-foot">
      {card?.status === 'interrupted' && (
        <span className="fact">
          <Icon name="debug-pause" />
          Stopped
        </span>
      )}
      {card?.lastStep && (
        <span className="fact">
          <Icon name="debug-step-over" />
          Ends at step {figure(card.lastStep)}
        </span>
      )}
      {canContinue && card?.status === 'too-long' && (
        <Button onClick={() => act({ type: 'compact' })}>Compact and continue</Button>
      )}
      {canContinue && last?.type === 'error' && last.isUsageLimit && (
        <Button onClick={() => act({ type: 'continue', agent: '' })}>Go on with another agent</Button>
      )}
      {canContinue && card?.status !== 'too-long' && (
        <Button appearance="secondary" onClick={() => act({ type: 'continue' })}>
          Continue
        </Button>
      )}
      {card?.isAttempt && (
        <Button appearance="secondary" onClick={() => showRace(turn)}>
          Compare attempts
        </Button>
      )}
      {card?.isSideQuestion && !isAside && (
        <Button appearance="secondary" onClick={() => setState({ pane: { type: 'aside', turnId: turn.id } })}>
          Follow up aside
        </Button>
      )}
      {card && <FateFact card={card} />}
      {card && <Costs card={card} />}
      {answer?.type === 'reply' && answer.more === 0 && (
        <CopyButton text={answer.text} name="Copy the reply" />
      )}
    </div>
  );
}

interface CutFootProps {
  turn: OutlineTurn;
  cut: Cut | undefined;
  isCurrent: boolean;
}

/** Where the branch shown leaves the turn before its end. */
export function CutFoot({ turn, cut, isCurrent }: CutFootProps): ReactElement {
  const said = [cut && describeCut(cut), isCurrent && 'Your next prompt goes on from this step.'];
  return (
    <div className="turn-foot">
      <span className="fact">
        <Icon name="debug-step-over" />
        {said.filter(Boolean).join('. ')}
      </span>
      {isCurrent && (
        <Button appearance="secondary" onClick={() => act({ type: 'branch', turn: turn.id })}>
          Go to the turn’s end
        </Button>
      )}
      {cut && <Costs card={cut} />}
    </div>
  );
}

export function Costs({
  card: { model, branch, usage, duration, time },
}: {
  card: Pick<Card, 'model' | 'branch' | 'usage' | 'duration' | 'time'>;
}): ReactElement {
  const facts = [
    model,
    branch && `on ${branch}`,
    usage && describeUsage(usage),
    duration >= 500 && lasting(duration),
    when(time),
  ];
  return (
    <span className="costs" title={usage && `${figure(usage.input)} tokens in, ${figure(usage.output)} out`}>
      {facts.filter(Boolean).join(' · ')}
    </span>
  );
}
