import { type ReactElement, useState } from 'react';
import type { ContextPage } from '../../src/views/graph/protocol';
import type { Turn } from '../core/outline';
import { count, figure, gist } from '../core/words';
import { useAnswer } from '../state/answer';
import { useCard } from '../state/cards';
import { classes } from '../ui/classes';
import { Disclosure } from '../ui/disclosure';
import { CodeBlock } from './code-block';
import { More, Title } from './step-view';
import { Waiting } from './waiting';

const ICONS: Record<string, string> = { user: 'account', assistant: 'sparkle', tool: 'tools' };

/** The messages that a prompt sent from this turn would follow, a page at a time. */
export function ContextView({ turn, from = 0 }: { turn: Turn; from?: number }): ReactElement {
  const { value, error } = useAnswer({ type: 'context', turnId: turn.id, from }, useCard(turn.id));
  const [isContinued, setContinued] = useState(false);
  if (!value) return <Waiting error={error} />;
  const next = from + value.messages.length;
  return (
    <>
      {from === 0 && <Size page={value} />}
      {value.messages.map((message, index) => (
        <Disclosure
          key={index}
          summary={
            <>
              <Title icon={ICONS[message.role] ?? 'gear'} name={message.role} detail={gist(message.text)} />
              <span className="tokens">{figure(message.tokens)}</span>
            </>
          }
        >
          <CodeBlock code={message.text} />
          <More excerpt={message} />
        </Disclosure>
      ))}
      {isContinued && <ContextView turn={turn} from={next} />}
      {!isContinued && next < value.total && (
        <button className="link more" onClick={() => setContinued(true)}>
          Show more ({figure(value.total - next)} left)
        </button>
      )}
    </>
  );
}

function Size({ page: { tokens, total, model } }: { page: ContextPage }): ReactElement {
  const share = model ? tokens / model.window : 0;
  const percent = share < 0.01 ? 'Under 1%' : `${figure(Math.round(share * 100))}%`;
  return (
    <div className="context-size">
      <p>
        <strong>About {count(tokens, 'token')}</strong> in {count(total, 'message')}
      </p>
      {model && (
        <div className={classes('gauge', { over: share > 1 })}>
          <div style={{ width: `${Math.min(share, 1) * 100}%` }} />
        </div>
      )}
      <p className="quiet">
        {model
          ? `${percent} of the ${figure(model.window)} that ${model.name} takes.`
          : 'After your next prompt, this is also shown against the model’s window.'}
        {share > 1 && ' It does not fit: send /compact first.'}
      </p>
    </div>
  );
}
