import type { ReactElement } from 'react';
import { installed } from '../core/choices';
import { act, useNavigator } from '../state/store';

/** No agent's id starts with a space. */
const ADDITIONS = [
  { value: ' model', name: 'Add a model endpoint…', command: { type: 'addEndpoint' } },
  { value: ' agent', name: 'Add an agent…', command: { type: 'addAgent' } },
] as const;

export function AgentPicker(): ReactElement | null {
  const setup = useNavigator((state) => state.setup);
  if (!setup) return null;
  const { agents, agentId, problems } = setup;
  if (agentId === undefined && installed(agents).length === 0) {
    return (
      <>
        <button className="link" title={problems.join(' ')} onClick={() => act({ type: 'addEndpoint' })}>
          No model yet: add one
        </button>
        <button className="link" onClick={() => act({ type: 'chooseAgent' })}>
          or use an agent
        </button>
      </>
    );
  }
  return (
    <select
      aria-label="Agent or model"
      title={problems.join(' ') || undefined}
      value={agentId ?? ''}
      onChange={({ target: { value } }) =>
        act(ADDITIONS.find((it) => it.value === value)?.command ?? { type: 'chooseAgent', agent: value })
      }
    >
      {agentId === undefined ? (
        <option value="" hidden>
          Choose an agent
        </option>
      ) : (
        !agents.some(({ id }) => id === agentId) && <option value={agentId}>{agentId} (not available)</option>
      )}
      {[...Map.groupBy(agents, ({ group }) => group)].map(([group, members]) => (
        <optgroup key={group} label={group}>
          {members.map(({ id, name, presence }) => (
            <option key={id} value={id}>
              {presence === 'not installed' ? `${name} (${presence})` : name}
            </option>
          ))}
        </optgroup>
      ))}
      {ADDITIONS.map(({ value, name }) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}
