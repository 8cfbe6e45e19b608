import { type ReactElement, useState } from 'react';
import type { Way } from '../../src/api/page/views';
import { Status } from '../canvas/card-face';
import { CheckView } from '../conversation/check-view';
import { FileList } from '../conversation/file-list';
import { LiveView } from '../conversation/live-view';
import { StepView } from '../conversation/step-view';
import { Costs } from '../conversation/turn-foot';
import type { Outline } from '../core/outline';
import { count } from '../core/words';
import { useCard } from '../state/cards';
import { showTurn } from '../state/navigation';
import { act, useNavigator } from '../state/store';
import { onEnter } from '../ui/enter';
import { IconButton } from '../ui/icon';
import { Button } from '../ui/toolkit';
import { Problem } from '../ui/waiting';

type NamedWay = Way & { name: string };

const endOf = ({ turnIds }: Way): string => turnIds.at(-1) ?? '';

function isOnPath(outline: Outline, way: Way): boolean {
  const turn = outline.get(endOf(way));
  return turn !== undefined && outline.isOnPath(turn);
}

export function WayColumn({ way, others }: { way: NamedWay; others: NamedWay[] }): ReactElement | null {
  const id = endOf(way);
  const turn = useNavigator(({ outline }) => outline.get(id));
  const revision = useNavigator(() => turn?.revision ?? 0);
  const isLive = useNavigator(({ session }) => session?.liveIds.includes(id) ?? false);
  const isKept = useNavigator(({ outline }) => isOnPath(outline, way));
  const isDecided = useNavigator(({ outline }) => others.some((other) => isOnPath(outline, other)));
  const card = useCard(id);
  if (!turn) return null;

  const { name, turnIds, changes, from, check, reply, error } = way;
  return (
    <article className="way" aria-label={name}>
      <header>
        <h3 title={name}>{name}</h3>
        {isKept && <span className="tag current">Kept</span>}
        <IconButton
          icon="comment-discussion"
          name="Show the whole conversation"
          onClick={() => showTurn(id)}
        />
      </header>
      <div className="facts">
        {card && <Status turn={turn} card={card} isLive={isLive} />}
        <Costs card={{ usage: way.usage, duration: way.duration, time: 0 }} />
        {turnIds.length > 1 && <span>{count(turnIds.length - 1, 'follow-up')}</span>}
      </div>
      <div className="buttons">
        {isLive && (
          <Button appearance="secondary" onClick={() => act({ type: 'stop', turn: id })}>
            Stop
          </Button>
        )}
        {!isLive && !isKept && (
          <Button
            appearance={check?.verdict === 'passed' && !isDecided ? 'primary' : 'secondary'}
            onClick={() => act({ type: 'keep', turn: id })}
          >
            Keep this
          </Button>
        )}
        {!isLive && !isKept && changes.files.length > 0 && (
          <Button appearance="secondary" onClick={() => act({ type: 'merge', turn: id })}>
            Take part…
          </Button>
        )}
        <select
          aria-label="Diff with"
          value=""
          onChange={({ target }) => act({ type: 'diff', from: target.value, turn: id })}
        >
          <option value="" hidden>
            Diff with…
          </option>
          {others.map((other) => (
            <option key={other.name} value={endOf(other)}>
              {other.name}
            </option>
          ))}
        </select>
      </div>
      <div>
        <FileList
          changes={isLive ? { ...changes, doubts: [] } : changes}
          verb="changed"
          span={{ turn: id, from }}
        />
        {!isLive && changes.files.length === 0 && <p className="quiet">No file changed.</p>}
      </div>
      <div>{check && <CheckView check={check} turnId={id} />}</div>
      <div>
        {reply && <StepView step={{ type: 'reply', ...reply }} />}
        {error && <Problem text={error} />}
        {isLive && <LiveView turn={turn} revision={revision} />}
      </div>
      {!isLive && <FollowUp turnId={id} name={name} />}
    </article>
  );
}

function FollowUp({ turnId, name }: { turnId: string; name: string }): ReactElement {
  // The text stays until the follow-up has begun and this is gone, so a refusal loses nothing.
  const [text, setText] = useState('');
  return (
    <div className="field">
      <input
        aria-label={`Follow up ${name}`}
        placeholder="Follow up in its copy"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onEnter(() => act({ type: 'followUp', turn: turnId, text }))}
      />
    </div>
  );
}
