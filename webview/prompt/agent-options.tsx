import type { ReactElement } from 'react';
import type { ProgramState } from '../../src/api/page/views';
import { act, useNavigator } from '../state/store';
import { Icon } from '../ui/icon';

const LABELS = { mode: 'Mode', collaboration: 'Collaboration', model: 'Model', effort: 'Effort' };

/** A program's mode, model and effort. */
export function AgentOptions(): ReactElement | null {
  const { agentId: agent, program } = useNavigator(({ setup }) => setup) ?? {};
  if (agent === undefined || !program) return null;
  return (
    <>
      {program.asksNoPermission && (
        <span className="agent-mode" title="It edits files and runs commands without asking">
          <Icon name="unlock" />
          Asks for no permission
        </span>
      )}
      {program.options.map((option) => (
        <Option key={option.kind} agent={agent} {...option} />
      ))}
    </>
  );
}

function Option({
  agent,
  kind,
  value,
  values,
}: ProgramState['options'][number] & { agent: string }): ReactElement {
  const current = values.find((it) => it.value === value);
  return (
    <label className="agent-option">
      <span aria-hidden>{LABELS[kind]}</span>
      <select
        className={`agent-${kind}`}
        aria-label={LABELS[kind]}
        title={[LABELS[kind], current?.description].filter(Boolean).join(': ')}
        value={value}
        onChange={({ target }) => act({ type: 'setAgentOption', agent, kind, value: target.value })}
      >
        <optgroup label={LABELS[kind]}>
          {!current && <option value={value}>{value}</option>}
          {values.map((it) => (
            <option key={it.value} value={it.value} title={it.description}>
              {it.name}
            </option>
          ))}
        </optgroup>
      </select>
    </label>
  );
}
