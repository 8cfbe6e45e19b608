import { memo, type ReactElement, useRef } from 'react';
import type { OutlineTurn } from '../core/outline';
import { nameOf } from '../core/words';
import { usePart } from '../state/parts';
import { useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Problem } from '../ui/waiting';
import { CheckView } from './check-view';
import { FileList } from './file-list';
import { Sought, useMarkedMatches, useSought } from './found';
import { LiveView } from './live-view';
import { BisectView, Marks } from './marks';
import { keyOf, StepView } from './step-view';
import { CutFoot, TurnFoot } from './turn-foot';
import { TurnHead } from './turn-head';

interface TurnPartProps {
  turn: OutlineTurn;
  part: number;
  next: OutlineTurn | undefined;
  /** Kept until the steps have come, so that nothing jumps. */
  height: number;
}

/** A row of the conversation: a whole turn, or some forty entries of a long one. */
export const TurnPart = memo(function TurnPart({ turn, part, next, height }: TurnPartProps): ReactElement {
  const ref = useRef<HTMLElement>(null);
  const sought = useSought(turn);
  const stepId = useNavigator(({ session, viewed }) =>
    !viewed && session?.isMidTurn && session.leafId === turn.id ? session.leafEntryId : undefined,
  );
  const loaded = usePart(turn, part, next?.id ?? stepId ?? undefined, sought?.query);
  const isLive = useNavigator(({ session }) => session?.liveIds.includes(turn.id));
  const isLast = useNavigator(() => part === turn.parts - 1);
  const isSelected = useNavigator(({ selectedId }) => selectedId === turn.id);
  const isLeaving = useNavigator(({ session, outline }) =>
    session?.armed ? turn.depth > (outline.get(session.armed.turnId)?.depth ?? -1) : false,
  );
  const isDropped = useNavigator(({ session }) => session?.droppedIds.includes(turn.id));
  useMarkedMatches(ref, sought, part);

  const { steps = [], marks = [], bisect, changes, check, cut } = loaded?.value ?? {};
  const [first] = steps;
  const prompt = first?.type === 'prompt' ? first : undefined;
  return (
    <article
      ref={ref}
      className={classes('turn', {
        selected: isSelected,
        leaving: isLeaving,
        dropped: isDropped,
        opening: part === 0,
      })}
      aria-label={part === 0 ? nameOf(turn) : `${nameOf(turn)}, continued`}
      aria-busy={!loaded}
      style={loaded ? undefined : { height }}
    >
      <Marks marks={marks.filter(({ isBefore }) => isBefore)} turnId={turn.id} />
      {bisect?.isAtMark && <BisectView {...bisect} />}
      <Sought value={sought}>
        {part === 0 && loaded && <TurnHead turn={turn} prompt={prompt} />}
        {steps.slice(prompt ? 1 : 0).map((step) => (
          <StepView key={keyOf(step)} step={step} />
        ))}
      </Sought>
      {loaded?.error && <Problem text={loaded.error} />}
      {isLast && loaded && (
        <>
          <LiveView turn={turn} revision={loaded.revision} />
          {changes && (
            <FileList
              changes={isLive ? { ...changes, doubts: [] } : changes}
              verb="changed"
              span={{ turn: changes.endId }}
            />
          )}
          <Marks marks={marks.filter(({ isBefore }) => !isBefore)} turnId={turn.id} />
          {check && <CheckView check={check} turnId={turn.id} />}
          {bisect && !bisect.isAtMark && <BisectView {...bisect} />}
          {cut || stepId ? (
            <CutFoot turn={turn} cut={cut} isCurrent={Boolean(stepId)} />
          ) : (
            <TurnFoot turn={turn} steps={steps} />
          )}
        </>
      )}
    </article>
  );
});
