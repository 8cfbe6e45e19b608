import type { ReactElement } from 'react';
import type { RunState } from '../../src/api/page/protocol';
import type { LiveReply } from '../core/live';
import type { OutlineTurn } from '../core/outline';
import { focusPrompt } from '../state/prompt';
import { act, useNavigator } from '../state/store';
import { Disclosure } from '../ui/disclosure';
import { Icon } from '../ui/icon';
import { Button } from '../ui/toolkit';
import { CodeBlock } from './code-block';
import { Markdown } from './markdown';
import { Title } from './title';

const LATEST_THOUGHT = 120;
const STEP_ICONS = { pending: 'circle-large-outline', in_progress: 'arrow-right', completed: 'pass' };
const QUESTIONS = {
  edit: { icon: 'edit', language: 'diff', noun: 'edit' },
  command: { icon: 'terminal', language: 'bash', noun: 'command' },
  plan: { icon: 'checklist', language: 'markdown', noun: 'plan' },
  tool: { icon: 'tools', language: 'json', noun: 'tool that neither edits nor runs a command' },
};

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
        <Approval key={approval.id} {...approval} />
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

function Approval({ id, kind, title, detail }: RunState['approvals'][number]): ReactElement {
  const { icon, language, noun } = QUESTIONS[kind];
  const decide = (decision: 'once' | 'session' | 'deny') => (): void => {
    act({ type: 'approve', id, decision });
    focusPrompt();
  };
  return (
    <div className="approval" role="group" aria-label={`Approval: ${title}`}>
      <h3>
        <Icon name={icon} />
        {title}?
      </h3>
      {detail && <CodeBlock code={detail} language={language} />}
      <div className="buttons">
        <Button onClick={decide('once')}>Allow</Button>
        <Button
          appearance="secondary"
          title={`Allow every ${noun} in this session`}
          onClick={decide('session')}
        >
          Allow for this session
        </Button>
        <Button appearance="secondary" onClick={decide('deny')}>
          Deny
        </Button>
      </div>
    </div>
  );
}
