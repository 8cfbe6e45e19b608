import { type ReactElement, useContext } from 'react';
import type { CallDetail, CallLine } from '../../src/api/page/views';
import { occurrences } from '../../src/features/search/index/matching';
import { count } from '../core/words';
import { useAnswer } from '../state/answer';
import { act } from '../state/store';
import { Disclosure } from '../ui/disclosure';
import { Icon } from '../ui/icon';
import { Paged } from '../ui/paged';
import { Waiting } from '../ui/waiting';
import { CodeBlock } from './code-block';
import { FileLink } from './file-link';
import { Sought } from './found';
import { Markdown } from './markdown';
import { More, Rest, Title } from './title';

const ICONS: Record<CallLine['kind'], string> = {
  read: 'eye',
  edit: 'edit',
  write: 'new-file',
  run: 'terminal',
  search: 'search',
  list: 'folder',
  fetch: 'globe',
  agent: 'hubot',
  other: 'tools',
};

const STEP_ACTIONS = [
  { type: 'branch', name: 'Branch from this step', icon: 'git-branch' },
  { type: 'fork', name: 'Fork', icon: 'repo-forked' },
  { type: 'bringFiles', name: 'Bring files here', icon: 'history' },
] as const;

export function CallView({ call, ...fold }: { call: CallLine; id: string; open: boolean }): ReactElement {
  const icon = call.isRefused ? 'circle-slash' : call.isError ? 'error' : ICONS[call.kind];
  const name = call.isRefused
    ? `Refused: ${call.verb}`
    : call.resultId && !call.isError
      ? call.did
      : call.verb;
  return (
    <Disclosure {...fold} summary={<Title icon={icon} name={name} detail={call.subject} />}>
      <Detail call={call} />
    </Disclosure>
  );
}

/** Fetched when the call is unfolded: a turn's output may run to megabytes. */
function Detail({ call: { entryId, index, resultId, kind, subject } }: { call: CallLine }): ReactElement {
  const around = useContext(Sought)?.query;
  const { value, error } = useAnswer({ type: 'call', entryId, index, resultId, around });
  if (!value) return <Waiting error={error} />;
  const { input, subagent, result } = value;
  // The built-in agent answers an edit with its diff, which has the lines around it too.
  const isResultDiff = result?.text.startsWith('+++ ') ?? false;
  return (
    <>
      {['read', 'edit', 'write'].includes(kind) && (
        <FileLink target={subject} otherwise={null}>
          Open {subject}
        </FileLink>
      )}
      {!(isResultDiff && input.language === 'diff') && (
        <>
          <CodeBlock code={input.text} language={input.language} />
          <More excerpt={input} />
        </>
      )}
      {subagent.length > 0 && <Subagent steps={subagent} query={around ?? ''} />}
      {result?.text && <CodeBlock code={result.text} language={isResultDiff ? 'diff' : undefined} />}
      {result ? <Rest said={result} /> : <p className="quiet">No result.</p>}
      {resultId && <StepActions id={resultId} />}
    </>
  );
}

function StepActions({ id }: { id: string }): ReactElement {
  return (
    <div className="step-actions" role="group" aria-label="After this step">
      {STEP_ACTIONS.map(({ type, name, icon }) => (
        <button key={type} onClick={() => act({ type, turn: id })}>
          <Icon name={icon} />
          {name}
        </button>
      ))}
    </div>
  );
}

function Subagent({ steps, query }: { steps: CallDetail['subagent']; query: string }): ReactElement {
  const found = steps.findIndex(({ text }) => occurrences(text, query).length > 0);
  return (
    <Disclosure
      open={found >= 0}
      summary={<Title icon="hubot" name="Subagent" detail={count(steps.length, 'step')} />}
    >
      <Paged total={steps.length} size={Math.max(50, found + 1)}>
        {(index) => {
          const { role, text } = steps[index] ?? { role: 'tool', text: '' };
          return (
            <div key={index} className={`said said-${role}`}>
              {role === 'tool' ? <CodeBlock code={text} /> : <Markdown text={text} />}
            </div>
          );
        }}
      </Paged>
    </Disclosure>
  );
}
