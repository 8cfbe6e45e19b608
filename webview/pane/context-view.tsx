import { type ReactElement, useState } from 'react';
import type { ContextPage } from '../../src/api/page/views';
import { CodeBlock } from '../conversation/code-block';
import { More, Title } from '../conversation/title';
import { count, figure, gist } from '../core/words';
import { useAnswer } from '../state/answer';
import { useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { Disclosure } from '../ui/disclosure';
import { Waiting } from '../ui/waiting';

const ICONS: Record<string, string> = {
  instructions: 'book',
  tools: 'tools',
  user: 'account',
  assistant: 'sparkle',
  tool: 'tools',
};

/** The request that a prompt sent from this turn, or from Current, would be added to. A page at a time. */
export function ContextView({
  turnId,
  from = 0,
}: {
  turnId: string | undefined;
  from?: number;
}): ReactElement {
  const revision = useNavigator(({ session, setup }) => `${session?.leafEntryId} ${setup?.agentId}`);
  const { value, error } = useAnswer({ type: 'context', turnId, from }, revision);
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
      {isContinued && <ContextView turnId={turnId} from={next} />}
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
  const percent = share < 0.01 ? 'Under 1%' : `${figure(Math.ceil(share * 100))}%`;
  return (
    <div className="context-size">
      <p>
        <strong>About {count(tokens, 'token')}</strong> in {count(total, 'part')}
      </p>
      {model && (
        <div className={classes('gauge', { over: share > 1 })}>
          <div style={{ width: `${Math.min(share, 1) * 100}%` }} />
        </div>
      )}
      <p className="quiet">
        {model
          ? `${percent} of the ${figure(model.window)} that ${model.name} takes.`
          : 'This is the conversation alone. An agent adds instructions and tools of its own.'}
        {share > 1 && ' It does not fit: send /compact first.'}
      </p>
    </div>
  );
}
