import type { ReactElement } from 'react';
import { useAnswer } from '../state/answer';

interface WayModelsProps {
  program: { id: string; name: string };
  /** One for each of its attempts. An empty one is the session's. */
  models: string[];
  onChange: (index: number, model: string) => void;
}

/** The model of each attempt of one program. */
export function WayModels({ program, models, onChange }: WayModelsProps): ReactElement | null {
  const offered = useAnswer({ type: 'models', program: program.id }).value ?? [];
  if (offered.length < 2 && !models.some(Boolean)) return null;
  return (
    <div className="way-models">
      {models.map((model, index) => (
        <select
          key={index}
          aria-label={`Model of attempt ${index + 1} with ${program.name}`}
          value={model}
          onChange={({ target }) => onChange(index, target.value)}
        >
          <option value="">The session’s model</option>
          {model && !offered.some(({ value }) => value === model) && <option>{model}</option>}
          {offered.map(({ value, name }) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      ))}
    </div>
  );
}
