import {
  type DragEvent,
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { attach, cancelEdit, recall, submit, usePrompt, write } from '../state/prompt';
import { complain, useNavigator } from '../state/store';
import { PROMPT_BOX } from '../state/typing';
import { classes } from '../ui/classes';
import { Attached } from './attached';
import { Completions, useCompletion } from './completions';
import { Destination } from './destination';
import { FolderNote } from './folder-note';
import { Obstacle } from './obstacle';
import { PromptBar } from './prompt-bar';
import { Queue } from './queue';
import { attachFiles } from './transfer';

export function PromptBox(): ReactElement {
  const ref = useRef<HTMLTextAreaElement>(null);
  const { unsent, focusRequests } = usePrompt();
  const hasTurns = useNavigator(({ outline }) => outline.turns.length > 0);
  const isRunning = useNavigator(({ session }) => session?.runs.some((run) => !run.isInCopy));
  const [caret, setCaret] = useState(0);
  const [isOver, setOver] = useState(false);
  // A draft from before a reload goes on at its end.
  const [wantedCaret, placeCaret] = useState({ at: unsent.text.length });
  const completion = useCompletion(unsent.text, caret, (text, at) => {
    write({ text });
    setCaret(at);
    placeCaret({ at });
  });

  useEffect(() => {
    if (focusRequests > 0) ref.current?.focus();
  }, [focusRequests]);
  useLayoutEffect(() => {
    ref.current?.setSelectionRange(wantedCaret.at, wantedCaret.at);
  }, [wantedCaret]);

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.nativeEvent.isComposing) return;
    if (completion.takeKey(event) || takeKey(event, unsent.edit !== undefined)) event.preventDefault();
  };
  const onDrop = (event: DragEvent): void => {
    const addresses = event.dataTransfer
      .getData('text/uri-list')
      .split(/\r?\n/)
      .filter((uri) => /^(file|vscode-remote):/.test(uri));
    const files = [...event.dataTransfer.files];
    setOver(false);
    if (files.length + addresses.length === 0) return;
    event.preventDefault();
    if (files.length > 0) attachFiles(files);
    else for (const path of addresses) attach(Promise.resolve({ type: 'attachFile', path }));
  };

  return (
    <div
      className={classes('prompt-box', { over: isOver })}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <Completions {...completion} />
      <Queue />
      <Obstacle />
      <FolderNote />
      <Destination />
      <Attached />
      <textarea
        ref={ref}
        id={PROMPT_BOX}
        aria-label="Prompt"
        {...completion.aria}
        placeholder={
          isRunning
            ? 'Queue a prompt, or ask aside with /btw'
            : `${hasTurns ? 'Go on' : 'Ask anything'}. / for commands, @ for files and turns`
        }
        rows={1}
        dir="auto"
        value={unsent.text}
        onChange={({ target }) => {
          write({ text: target.value });
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          // Text copied from a document often comes with a picture of itself.
          if (event.clipboardData.files.length === 0 || event.clipboardData.getData('text/plain')) return;
          event.preventDefault();
          attachFiles([...event.clipboardData.files]);
        }}
      />
      <PromptBar />
    </div>
  );
}

function takeKey(
  { key, shiftKey, altKey, currentTarget: box }: KeyboardEvent<HTMLTextAreaElement>,
  isEditing: boolean,
): boolean {
  if (shiftKey || altKey) return false;
  if (key === 'ArrowUp') return !box.value.slice(0, box.selectionStart).includes('\n') && recall(-1);
  if (key === 'ArrowDown') return !box.value.slice(box.selectionEnd).includes('\n') && recall(1);
  if (key === 'Enter') submit().catch(complain);
  else if (key === 'Escape' && isEditing) cancelEdit();
  else return false;
  return true;
}
