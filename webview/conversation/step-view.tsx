import { type ReactElement, useContext } from 'react';
import type { Said, TurnItem } from '../../src/api/page/views';
import { gist } from '../core/words';
import { Disclosure } from '../ui/disclosure';
import { Paged } from '../ui/paged';
import { Problem } from '../ui/waiting';
import { CallView } from './call-view';
import { CodeBlock } from './code-block';
import { holds, Sought } from './found';
import { Markdown } from './markdown';
import { More, Rest, Title } from './title';

export function keyOf(step: TurnItem): string {
  if (step.type === 'activity') return `activity ${step.steps[0] && keyOf(step.steps[0])}`;
  return `${step.type} ${step.entryId} ${'index' in step ? step.index : ''}`;
}

export function StepView({ step }: { step: TurnItem }): ReactElement {
  const fold = { id: keyOf(step), open: holds(step, useContext(Sought)) };
  switch (step.type) {
    case 'prompt':
      return <PromptView said={step} />;
    case 'steer':
      return (
        <div className="steer">
          <p className="quiet">You, while it worked</p>
          <PromptView said={step} />
        </div>
      );
    case 'reply':
      return (
        <div className="said said-reply">
          <Markdown text={step.text} />
          <Rest said={step} />
        </div>
      );
    case 'note':
      return (
        <Disclosure {...fold} summary={<Title icon="note" name="Note" detail={gist(step.text)} />}>
          <CodeBlock code={step.text} />
          <Rest said={step} />
        </Disclosure>
      );
    case 'summary':
    case 'reasoning': {
      const title =
        step.type === 'summary'
          ? { icon: 'fold', name: 'Summary' }
          : { icon: 'lightbulb', name: 'Reasoning' };
      return (
        <Disclosure {...fold} summary={<Title {...title} detail={gist(step.text)} />}>
          <Markdown text={step.text} />
          <More excerpt={step} />
        </Disclosure>
      );
    }
    case 'transfer':
      return <p className="said said-transfer">{step.text}</p>;
    case 'error':
      return <Problem text={step.text} />;
    case 'call':
      return <CallView call={step} {...fold} />;
    case 'activity': {
      const errors = step.steps.filter((it) => it.type === 'call').filter(({ isError }) => isError);
      const refused = errors.filter(({ isRefused }) => isRefused).length;
      const failed = errors.length - refused;
      const detail = [failed > 0 && `${failed} failed`, refused > 0 && `${refused} refused`]
        .filter(Boolean)
        .join(', ');
      return (
        <Disclosure {...fold} summary={<Title icon="tools" name={step.summary} detail={detail} />}>
          <Paged total={step.steps.length} size={fold.open ? step.steps.length : 100}>
            {(index) => step.steps[index] && <StepView key={index} step={step.steps[index]} />}
          </Paged>
        </Disclosure>
      );
    }
  }
}

/** As it was typed: Markdown would eat the marks in `__init__` or `a * b`. Only fenced code asks for it. */
export function PromptView({ said }: { said: Said }): ReactElement {
  return (
    <div className="said said-prompt">
      {said.text.includes('```') ? <Markdown text={said.text} /> : <p dir="auto">{said.text}</p>}
      <Rest said={said} />
    </div>
  );
}
