import type { ReactElement } from 'react';
import type { RunState } from '../../src/api/page/views';
import type { LiveReply } from '../core/live';
import type { OutlineTurn } from '../core/outline';
import { useNavigator } from '../state/store';
import { Disclosure } from '../ui/disclosure';
import { Icon } from '../ui/icon';
import { Approval } from './approval';
import { Markdown } from './markdown';
import { Title } from './title';

const LATEST_THOUGHT = 120;
const STEP_ICONS = { pending: 'circle-large-outline', in_progress: 'arrow-right', completed: 'pass' };

/** What a turn is doing now: the reply as it streams, and any question that it waits on. */
export function LiveView({ turn, revision }: { turn: OutlineTurn; revision: number }): ReactElement {
  const replies = useNavigator(({ live }) => live.get(turn.id)) ?? [];
  const isLive = useNavigator(({ session }) => session?.liveIds.includes(turn.id));
  const run = useNavigator(({ session }) => session?.runs.find(({ turnId }) => turnId === turn.id));
  const approvals = run?.approvals ?? [];
  return (
    <>
      {replies.map(
        (reply) => (reply.heldFrom ?? Infinity) > revision && <Reply key={reply.id} reply={reply} />,
      )}
      {run?.plan && run.plan.length > 0 && <Plan steps={run.plan} />}
      {approvals.map((approval) => (
        <Approval key={approval.id} {...approval} scope={run?.isInCopy ? 'attempt' : 'session'} />
      ))}
      {isLive && approvals.length === 0 && (
        <p className="working">
          <Icon name="loading codicon-modifier-spin" />
          {run?.progress ?? (run ? 'Working' : 'Running elsewhere')}
        </p>
      )}
    </>
  );
}

function Reply({ reply: { id, reasoning, blocks, tail } }: { reply: LiveReply }): ReactElement {
  return (
    <>
      {reasoning && (
        <Disclosure
          id={`reasoning ${id} `}
          summary={
            <Title
              icon="lightbulb"
              name="Reasoning"
              detail={reasoning.slice(-LATEST_THOUGHT).toWellFormed()}
            />
          }
        >
          <p className="thought">{reasoning}</p>
        </Disclosure>
      )}
      {tail && (
        <div className="said said-reply">
          {[...blocks, tail].map((text, index) => (
            <Markdown key={index} text={text} />
          ))}
        </div>
      )}
    </>
  );
}

function Plan({ steps }: { steps: NonNullable<RunState['plan']> }): ReactElement {
  return (
    <ul className="plan" aria-label="Plan">
      {steps.map(({ text, status }, index) => (
        <li key={index} className={status} aria-current={status === 'in_progress' ? 'step' : undefined}>
          <Icon name={STEP_ICONS[status]} />
          {status === 'completed' ? <s>{text}</s> : text}
        </li>
      ))}
    </ul>
  );
}
