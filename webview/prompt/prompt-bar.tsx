import { type ReactElement, useRef } from 'react';
import { focusPrompt, submit, usePrompt } from '../state/prompt';
import { act, complain, useNavigator } from '../state/store';
import { beginTry } from '../state/trying';
import { IconButton } from '../ui/icon';
import { AgentOptions } from './agent-options';
import { AgentPicker } from './agent-picker';
import { Meter } from './meter';
import { attachFiles } from './transfer';

export function PromptBar(): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const isRunning = useNavigator(({ session }) => session?.runs.some((run) => !run.isInCopy) ?? false);
  const isEmpty = usePrompt(({ unsent }) => !unsent.text.trim() && unsent.attachments.length === 0);
  const sendOrStop = (): void => {
    if (isRunning) act({ type: 'stop' });
    else submit().catch(complain);
    focusPrompt();
  };
  return (
    <div className="prompt-bar">
      <IconButton icon="add" name="Attach a file" onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <span className="answerer">
        <AgentPicker />
        <AgentOptions />
      </span>
      <Meter />
      <IconButton icon="type-hierarchy-sub" name="Try several ways" onClick={beginTry} />
      {isRunning && !isEmpty && (
        <IconButton
          icon="list-ordered"
          name="Queue"
          shortcut="Enter"
          onClick={() => void submit().catch(complain).finally(focusPrompt)}
        />
      )}
      <span className="send">
        <IconButton
          icon={isRunning ? 'primitive-square' : 'arrow-up'}
          name={isRunning ? 'Stop' : 'Send'}
          shortcut={isRunning ? undefined : 'Enter'}
          disabled={!isRunning && isEmpty}
          onClick={sendOrStop}
        />
      </span>
    </div>
  );
}
