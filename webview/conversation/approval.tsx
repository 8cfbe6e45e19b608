import { type ReactElement, useState } from 'react';
import type { CommandOf, RunState } from '../../src/api/page/views';
import { focusPrompt } from '../state/prompt';
import { act } from '../state/store';
import { onEnter } from '../ui/enter';
import { Icon } from '../ui/icon';
import { Button } from '../ui/toolkit';
import { CodeBlock } from './code-block';
import { FormField, type Value } from './form-field';
import { Markdown } from './markdown';

const KINDS = {
  edit: { icon: 'edit', language: 'diff', refusal: 'Deny', allowed: 'every edit' },
  command: { icon: 'terminal', language: 'bash', refusal: 'Deny', allowed: 'every command' },
  tool: {
    icon: 'tools',
    language: 'json',
    refusal: 'Deny',
    allowed: 'every tool that neither edits nor runs a command',
  },
  trust: { icon: 'shield', language: 'json', refusal: 'Deny', allowed: 'the project’s settings' },
  plan: { icon: 'checklist', language: undefined, refusal: 'Keep planning', allowed: '' },
  question: { icon: 'question', language: 'json', refusal: 'Skip', allowed: '' },
};

type ApprovalProps = RunState['approvals'][number] & { scope: 'session' | 'attempt' };

/** What an agent waits on: leave to edit or run something, a plan, or a question. */
export function Approval({ id, kind, title, detail, choices, fields, scope }: ApprovalProps): ReactElement {
  const { icon, language, refusal, allowed } = KINDS[kind];
  const [reason, setReason] = useState('');
  const [values, setValues] = useState<ReadonlyMap<string, Value>>(new Map());
  const decide = (decision: Omit<CommandOf<'approve'>, 'type' | 'id'>): void => {
    act({ type: 'approve', id, ...decision });
    focusPrompt();
  };
  const refuse = (): void => decide({ decision: 'deny', reason: reason || undefined });
  const given = (field: { id: string }): boolean => Boolean(values.get(field.id)?.length);
  const isFilledIn = fields?.some(given) === true && fields.every((it) => !it.isRequired || given(it));
  const submit = (): void =>
    void (isFilledIn && decide({ decision: 'once', values: Object.fromEntries(values) }));

  return (
    <div
      className="approval"
      role="group"
      aria-label={`${kind === 'question' ? 'Question' : 'Approval'}: ${title}`}
    >
      <h3>
        <Icon name={icon} />
        {fields ? title : `${title}?`}
      </h3>
      {detail &&
        (kind === 'plan' ? (
          <div className="said said-reply">
            <Markdown text={detail} />
          </div>
        ) : (
          <CodeBlock code={detail} language={language} />
        ))}
      {fields?.map((field) => (
        <FormField
          key={field.id}
          field={field}
          value={values.get(field.id)}
          onChange={(value) => setValues(new Map(values).set(field.id, value))}
          onDone={submit}
        />
      ))}
      <div className="buttons">
        {fields && (
          <Button disabled={!isFilledIn} onClick={submit}>
            Answer
          </Button>
        )}
        {choices?.map(({ value, name }, index) => (
          <Button
            key={value}
            appearance={index === 0 && kind !== 'question' ? 'primary' : 'secondary'}
            onClick={() => decide({ decision: 'once', choice: value })}
          >
            {name}
          </Button>
        ))}
        {!fields && !choices && (
          <>
            <Button onClick={() => decide({ decision: 'once' })}>Allow</Button>
            <Button
              appearance="secondary"
              title={`Allow ${allowed} in this ${scope}`}
              onClick={() => decide({ decision: 'session' })}
            >
              Allow for this {scope}
            </Button>
          </>
        )}
        <Button appearance="secondary" onClick={refuse}>
          {refusal}
        </Button>
      </div>
      {kind !== 'question' && kind !== 'trust' && (
        <div className="field">
          <input
            aria-label="What to do instead"
            placeholder="Or say what to do instead, and press Enter"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
            onKeyDown={onEnter(() => reason.trim() && refuse())}
          />
        </div>
      )}
    </div>
  );
}
