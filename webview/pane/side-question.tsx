import { type ReactElement, useState } from 'react';
import { TurnPart } from '../conversation/turn-part';
import type { OutlineTurn } from '../core/outline';
import { useAnswer } from '../state/answer';
import { act, setState, useNavigator } from '../state/store';
import { onEnter } from '../ui/enter';
import { Button } from '../ui/toolkit';
import { Waiting } from '../ui/waiting';

/** A side question with its follow-ups, as far as one turn. */
export function SideQuestion({ turn }: { turn: OutlineTurn }): ReactElement {
  const { value: ids, error } = useAnswer({ type: 'sideThread', turnId: turn.id });
  const outline = useNavigator((state) => state.outline);
  const isLive = useNavigator(({ session }) => session?.liveIds.includes(turn.id));
  const isAnswering = useNavigator(({ session }) => session?.runs.some((run) => !run.isInCopy));
  useNavigator(() => turn.parts);
  // The text stays until the follow-up has begun and this is gone, so a refusal loses nothing.
  const [text, setText] = useState('');
  const merge = (): void => {
    act({ type: 'merge', turn: turn.id });
    setState({ pane: null });
  };
  if (!ids) return <Waiting error={error} />;
  return (
    <div className="pane-body side-question" role="group" aria-label="Questions and answers" tabIndex={0}>
      <p className="quiet">It changes no file, and your next prompt does not see it.</p>
      {ids
        .flatMap((id) => outline.get(id) ?? [])
        .flatMap((it) =>
          Array.from({ length: it.parts }, (_, part) => (
            <TurnPart key={`${it.id} ${part}`} turn={it} part={part} next={undefined} height={0} />
          )),
        )}
      {isLive ? (
        <div className="buttons">
          <Button appearance="secondary" onClick={() => act({ type: 'stop', turn: turn.id })}>
            Stop
          </Button>
        </div>
      ) : (
        <>
          <div className="field">
            <input
              aria-label="Follow up the side question"
              placeholder="Follow up"
              value={text}
              onChange={({ target }) => setText(target.value)}
              onKeyDown={onEnter(() => act({ type: 'btw', after: turn.id, text }))}
            />
          </div>
          <div className="buttons">
            <Button appearance="secondary" disabled={isAnswering} onClick={merge}>
              Merge into the conversation
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
