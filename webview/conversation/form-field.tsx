import { type ReactElement, useId } from 'react';
import type { Field } from '../../src/api/page/views';
import { onEnter } from '../ui/enter';

export type Value = string | string[];

const INPUT_TYPES = { text: 'text', secret: 'password', number: 'number' };

interface FormFieldProps {
  field: Field;
  value: Value | undefined;
  onChange: (value: Value) => void;
  onDone: () => void;
}

/** One of an agent's questions. Nothing is chosen for the user. */
export function FormField({ field, value = '', onChange, onDone }: FormFieldProps): ReactElement {
  const { title, description, type, options } = field;
  const group = useId();
  if (type !== 'one' && type !== 'several') {
    return (
      <label className="field">
        {title}
        <input
          type={INPUT_TYPES[type]}
          placeholder={description}
          title={description}
          value={value}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={onEnter(onDone)}
        />
      </label>
    );
  }
  const picked = value === '' ? [] : [value].flat();
  const toggled = (it: string): string[] =>
    picked.includes(it) ? picked.filter((other) => other !== it) : [...picked, it];
  return (
    <fieldset>
      <legend>
        {title} <span className="quiet">{description}</span>
      </legend>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type={type === 'one' ? 'radio' : 'checkbox'}
            name={group}
            checked={picked.includes(option.value)}
            onChange={() => onChange(type === 'one' ? option.value : toggled(option.value))}
            onKeyDown={onEnter(onDone)}
          />
          <span>
            {option.name} <span className="quiet">{option.description}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
