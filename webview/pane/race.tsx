import type { CSSProperties, ReactElement } from 'react';
import { entrantOf } from '../core/choices';
import type { OutlineTurn } from '../core/outline';
import { useAnswer } from '../state/answer';
import { useCard } from '../state/cards';
import { useNavigator } from '../state/store';
import { Waiting } from '../ui/waiting';
import { WayColumn } from './way-column';

/** The attempts of one prompt, side by side, as they grow. */
export function Race({ turn }: { turn: OutlineTurn }): ReactElement {
  const revision = useNavigator(({ outline, session }) => {
    const growth = session?.liveIds.map((id) => `${id} ${outline.get(id)?.revision}`);
    return `${outline.turns.length} ${growth?.join()}`;
  });
  const { value: ways, error } = useAnswer({ type: 'race', turnId: turn.id }, revision);
  const prompt = useCard(ways?.[0]?.turnIds[0] ?? turn.id)?.prompt;
  const agents = useNavigator(({ setup }) => setup?.agents) ?? [];
  if (!ways) return <Waiting error={error} />;

  const named = ways.map((way, index) => {
    const { id, model } = entrantOf(way.agent, agents);
    const name = agents.find((it) => it.id === id)?.name ?? way.model ?? id;
    return { ...way, name: `${index + 1}. ${name}${model && ` · ${model}`}` };
  });
  return (
    <div className="pane-body race" role="group" aria-label="Attempts" tabIndex={0}>
      <p className="quiet">{prompt}</p>
      <div className="ways" style={{ '--ways': ways.length } as CSSProperties}>
        {named.map((way) => (
          <WayColumn key={way.turnIds[0]} way={way} others={named.filter((it) => it !== way)} />
        ))}
      </div>
    </div>
  );
}
