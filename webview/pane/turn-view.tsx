import { type ReactElement, useRef } from 'react';
import type { Turn } from '../core/outline';
import { useAnswer } from '../state/answer';
import { useCard } from '../state/cards';
import { act, useGraph } from '../state/store';
import { Paged } from '../ui/paged';
import { FileList } from './file-list';
import { Sought, useMarkedMatches, useQueryFor } from './found';
import { Markdown } from './markdown';
import { StepView } from './step-view';
import { Waiting } from './waiting';

export function TurnView({ turn }: { turn: Turn }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const query = useQueryFor(turn);
  useMarkedMatches(ref, query);
  return (
    <div ref={ref}>
      <Sought value={query}>
        <Steps id={turn.id} />
      </Sought>
    </div>
  );
}

function Steps({ id }: { id: string }): ReactElement {
  // A new card means that the turn has grown.
  const { value, error } = useAnswer({ type: 'turn', turnId: id }, useCard(id));
  const liveText = useGraph(({ session, liveText }) => (session?.liveId === id ? liveText : ''));
  if (!value) return <Waiting error={error} />;
  const { steps, files } = value;
  return (
    <>
      <Paged total={steps.length} size={200}>
        {(index) => steps[index] && <StepView key={index} step={steps[index]} />}
      </Paged>
      {liveText && <Markdown text={liveText} />}
      <FileList files={files} verb="changed" onOpen={(path) => act({ type: 'diff', turnId: id, path })} />
    </>
  );
}
