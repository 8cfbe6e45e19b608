import { type ReactElement, useState } from 'react';
import type { CopyCommand, Recipe } from '../../src/api/page/views';
import { secondsIn, TRY_LIMITS } from '../core/trying';
import { nameOf } from '../core/words';
import { submit } from '../state/prompt';
import { act, complain, setState, useNavigator } from '../state/store';
import { fillIn } from '../state/trying';
import { Disclosure } from '../ui/disclosure';
import { onEnter } from '../ui/enter';
import { Button } from '../ui/toolkit';
import { WayPicker } from './way-picker';

const ABOUT = {
  try: 'Each gets the prompt below, in a copy of your folder. Your files and Current stay as they are.',
  bisect: 'The check runs in a copy of your folder, at as few turns as it takes. Exit code 125 skips a turn.',
  openInWindow: 'A copy of your folder opens with the files of that turn. Your own files stay as they are.',
  worktree: 'The agent works in a copy of your folder. Your own files stay as they are until you finish it.',
};

/** What will run in a scratch copy. Nothing does that has not stood here. */
export function CopyForm({ command }: { command: CopyCommand }): ReactElement {
  const { type, recipe = {} } = command;
  const { check = '', setUp = '', ignored = [], seconds } = recipe;
  // Decided once, or emptying a field would fold it away in mid-edit.
  const [startsOpen] = useState(ignored.some(Boolean) || seconds !== undefined);
  const after = useNavigator(({ outline }) => outline.get(type === 'try' ? command.after : undefined));
  const change = (fields: Recipe): void => fillIn({ ...command, recipe: { ...recipe, ...fields } });
  const ways = type === 'try' ? (command.agents ?? []).length : 0;
  const hasCheck = type === 'try' || type === 'bisect';
  const isReady = type === 'try' ? ways >= TRY_LIMITS.fewestWays : !hasCheck || check.trim() !== '';

  const start = (): void => {
    if (!isReady) return;
    if (type === 'try') return void submit().catch(complain);
    act(type === 'bisect' ? { ...command, check } : command);
    setState({ pane: null });
  };
  return (
    <div className="pane-body copy-form">
      <p className="quiet">
        {ABOUT[type]} {after && `They go on from ${nameOf(after).toLowerCase()}.`}
      </p>
      {type === 'try' && (
        <WayPicker chosen={command.agents ?? []} onChange={(agents) => fillIn({ ...command, agents })} />
      )}
      {hasCheck && (
        <Field
          onDone={start}
          name={type === 'try' ? 'Check (optional)' : 'Check'}
          example="npm test"
          value={check}
          takesFocus={type === 'bisect'}
          onChange={(check) => change({ check })}
        />
      )}
      <Field
        onDone={start}
        name="Set-up, run once in a copy"
        example="npm ci"
        value={setUp}
        takesFocus={!hasCheck}
        onChange={(setUp) => change({ setUp })}
      />
      <Disclosure summary="Ignored files and time limit" open={startsOpen} id="copy-form">
        <Field
          onDone={start}
          name="Ignored files to copy, with commas between"
          example=".env, config/*.local"
          value={ignored.join(',')}
          onChange={(text) => change({ ignored: text.split(',') })}
        />
        <Field
          onDone={start}
          name="Seconds that a command may take"
          example={String(TRY_LIMITS.usualSeconds)}
          value={String(seconds ?? '')}
          onChange={(text) => change({ seconds: secondsIn(text) })}
        />
      </Disclosure>
      <div className="buttons">
        <Button disabled={!isReady} onClick={start}>
          {
            {
              try: isReady ? `Try ${ways} ways` : 'Choose two or more',
              bisect: 'Find the turn',
              openInWindow: 'Open',
              worktree: 'Make the worktree',
            }[type]
          }
        </Button>
      </div>
    </div>
  );
}

interface FieldProps {
  name: string;
  example: string;
  value: string;
  takesFocus?: boolean;
  onDone: () => void;
  onChange: (value: string) => void;
}

function Field({ name, example, value, takesFocus, onChange, onDone }: FieldProps): ReactElement {
  return (
    <label className="field">
      {name}
      <input
        value={value}
        placeholder={`Such as ${example}`}
        spellCheck={false}
        autoFocus={takesFocus}
        onKeyDown={onEnter(onDone)}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
