import type { ReactElement } from 'react';
import type { Call, Excerpt, Said, Step } from '../../src/views/graph/protocol';
import { count, gist } from '../core/words';
import { act } from '../state/store';
import { Disclosure } from '../ui/disclosure';
import { Icon } from '../ui/icon';
import { Paged } from '../ui/paged';
import { Attachments } from './attachments';
import { CodeBlock } from './code-block';
import { useHasMatch } from './found';
import { Markdown } from './markdown';
import { Problem } from './waiting';

export function StepView({ step }: { step: Step }): ReactElement {
  const isFound = useHasMatch('text' in step ? step.text : '');
  switch (step.type) {
    case 'prompt':
    case 'reply':
      return (
        <div className={`said said-${step.type}`}>
          <Markdown text={step.text} />
          <Rest said={step} />
        </div>
      );
    case 'note':
      return (
        <Disclosure open={isFound} summary={<Title icon="note" name="Note" detail={gist(step.text)} />}>
          <CodeBlock code={step.text} />
          <Rest said={step} />
        </Disclosure>
      );
    case 'reasoning':
      return (
        <Disclosure
          open={isFound}
          summary={<Title icon="lightbulb" name="Reasoning" detail={gist(step.text)} />}
        >
          <Markdown text={step.text} />
          <More excerpt={step} />
        </Disclosure>
      );
    case 'error':
      return <Problem text={step.text} />;
    case 'call':
      return <CallView call={step} />;
  }
}

function CallView({ call: { name, input, result, subagent } }: { call: Call }): ReactElement {
  const icon = result?.isError ? 'error' : subagent.length > 0 ? 'hubot' : 'tools';
  const isInSubagent = useHasMatch(...subagent.map(({ text }) => text));
  const isFound = useHasMatch(input.text, result?.text) || isInSubagent;
  return (
    <Disclosure open={isFound} summary={<Title icon={icon} name={name} detail={gist(input.text)} />}>
      <CodeBlock code={input.text} language="json" />
      <More excerpt={input} />
      {subagent.length > 0 && (
        <Disclosure
          open={isInSubagent}
          summary={<Title icon="hubot" name="Subagent" detail={count(subagent.length, 'step')} />}
        >
          <Paged total={subagent.length} size={50}>
            {(index) => {
              const { role, text } = subagent[index] ?? { role: 'tool', text: '' };
              return (
                <div key={index} className={`said said-${role}`}>
                  {role === 'tool' ? <CodeBlock code={text} /> : <Markdown text={text} />}
                </div>
              );
            }}
          </Paged>
        </Disclosure>
      )}
      {result?.text && <CodeBlock code={result.text} />}
      {result ? <Rest said={result} /> : <p className="quiet">No result.</p>}
    </Disclosure>
  );
}

export function Title({ icon, name, detail }: { icon: string; name: string; detail: string }): ReactElement {
  return (
    <>
      <Icon name={icon} />
      <strong>{name}</strong> <span className="detail">{detail}</span>
    </>
  );
}

function Rest({ said }: { said: Said }): ReactElement {
  return (
    <>
      {said.more > 0 && (
        <button className="link more" onClick={() => act({ type: 'openText', entryId: said.entryId })}>
          Open all of it in an editor ({count(said.more, 'more character')})
        </button>
      )}
      <Attachments attachments={said.attachments} />
    </>
  );
}

export function More({ excerpt: { more } }: { excerpt: Excerpt }): ReactElement | false {
  return more > 0 && <p className="quiet">… and {count(more, 'more character')}</p>;
}
