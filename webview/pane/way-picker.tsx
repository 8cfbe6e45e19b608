import { Fragment, type ReactElement } from 'react';
import { detailOf, entrantOf } from '../core/choices';
import { TRY_LIMITS } from '../core/trying';
import { useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { IconButton } from '../ui/icon';
import { WayModels } from './way-models';

interface WayPickerProps {
  chosen: string[];
  onChange: (agents: string[]) => void;
}

/** How many attempts each agent or model gets. */
export function WayPicker({ chosen, onChange }: WayPickerProps): ReactElement {
  const offered = useNavigator(({ setup }) => setup?.agents) ?? [];
  const entrants = chosen.map((agent, at) => ({ ...entrantOf(agent, offered), at }));
  // One that was chosen last time and is gone can still be taken out.
  const gone = [...new Set(entrants.map(({ id }) => id))].filter(
    (id) => !offered.some((agent) => agent.id === id),
  );
  const agents = [...offered, ...gone.map((id) => ({ id, name: id, group: 'Not available' }))];
  return (
    <div className="way-picker" role="group" aria-label="Agents and models">
      {agents.length === 0 && (
        <p className="quiet">There is no agent or model yet. Add one in the prompt box’s picker.</p>
      )}
      {agents.map((agent) => {
        const { id, name } = agent;
        const own = entrants.filter((it) => it.id === id);
        const times = own.length;
        const choose = (index: number, model: string): void =>
          onChange(chosen.with(own[index]?.at ?? 0, model ? `${id}:${model}` : id));
        return (
          <Fragment key={id}>
            <div className={classes('way-choice', { chosen: times > 0 })}>
              <span>{name}</span>
              <span className="detail">{detailOf(agent)}</span>
              <IconButton
                icon="remove"
                name={`One fewer with ${name}`}
                disabled={times === 0}
                onClick={() => onChange(chosen.toSpliced(own.at(-1)?.at ?? 0, 1))}
              />
              <output aria-label={`Attempts with ${name}`}>{times}</output>
              <IconButton
                icon="add"
                name={`One more with ${name}`}
                disabled={chosen.length >= TRY_LIMITS.mostWays}
                onClick={() => onChange([...chosen, id])}
              />
            </div>
            {times > 0 && 'presence' in agent && agent.presence === 'ready' && (
              <WayModels program={agent} models={own.map(({ model }) => model)} onChange={choose} />
            )}
          </Fragment>
        );
      })}
    </div>
  );
}
