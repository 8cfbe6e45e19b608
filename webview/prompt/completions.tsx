import { type AriaAttributes, type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import { type Completable, completableAt } from '../core/completion';
import { attach } from '../state/prompt';
import { ask, useNavigator } from '../state/store';

const LIST_ID = 'completions';

interface Option {
  /** What takes the place of the typed word. */
  text: string;
  name: string;
  detail: string;
  /** What is attached with it. */
  attaches?: Awaited<Parameters<typeof attach>[0]>;
}

interface Completion {
  options: Option[];
  active: number;
  aria: AriaAttributes;
  choose: (option: Option) => void;
  /** Returns whether the list used the key. */
  takeKey: (event: KeyboardEvent) => boolean;
}

/** Slash commands at the start of the box, and files, turns and sessions after an `@`. */
export function useCompletion(
  text: string,
  caret: number,
  replace: (text: string, caret: number) => void,
): Completion {
  const [moved, setMoved] = useState({ text, active: 0, isClosed: false });
  const { active, isClosed } = moved.text === text ? moved : { active: 0, isClosed: false };
  const typed = isClosed ? undefined : completableAt(text, caret);
  const options = useOptions(typed);

  const choose = ({ text: word, attaches }: Option): void => {
    if (!typed) return;
    const head = `${text.slice(0, typed.from)}${word} `;
    replace(head + text.slice(typed.to).replace(/^ /, ''), head.length);
    if (attaches) attach(Promise.resolve(attaches));
  };
  const takeKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const option = options[active];
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[key];
    if (!option || shiftKey) return false;
    if (step !== undefined) setMoved({ text, active: (active + step) % options.length, isClosed: false });
    else if (key === 'Escape') setMoved({ text, active: 0, isClosed: true });
    // A command that is typed out in full is sent.
    else if (key === 'Tab' || (key === 'Enter' && (option.attaches || option.text !== text))) choose(option);
    else return false;
    return true;
  };
  const aria: AriaAttributes = options[active]
    ? { 'aria-controls': LIST_ID, 'aria-activedescendant': `${LIST_ID}-${active}` }
    : {};
  return { options, active, aria: { ...aria, 'aria-autocomplete': 'list' }, choose, takeKey };
}

function useOptions(typed: Completable | undefined): Option[] {
  const commands = useNavigator(({ setup }) => setup?.commands) ?? [];
  const [mentions, setMentions] = useState<Option[]>([]);
  const query = typed?.kind === 'mention' ? typed.query : undefined;
  useEffect(() => {
    let isWanted = true;
    const found = query === undefined ? Promise.resolve([]) : mentionsOf(query);
    void found.then((options) => isWanted && setMentions(options));
    return () => void (isWanted = false);
  }, [query]);

  if (query !== undefined) return mentions;
  return commands
    .filter(({ name }) => typed && name.startsWith(typed.query.toLowerCase()))
    .map(({ name, argument = '', description }) => ({
      text: `/${name}`,
      name: `/${name} ${argument}`,
      detail: description,
    }));
}

async function mentionsOf(query: string): Promise<Option[]> {
  const [paths, turns] = await Promise.all([
    ask({ type: 'findFiles', query }).catch(() => []),
    query ? ask({ type: 'findTurns', query }).catch(() => []) : [],
  ]);
  return [
    ...paths.map((path): Option => ({
      text: `@${path}`,
      name: path.replace(/^.*\//, ''),
      detail: path.replace(/\/?[^/]*$/, ''),
      attaches: { type: 'attachFile', path },
    })),
    ...turns.map(({ name, detail, ...turn }): Option => ({
      text: `“${name}”`,
      name,
      detail,
      attaches: { type: 'attachTurn', ...turn },
    })),
  ];
}

export function Completions({ options, active, choose }: Completion): ReactElement | false {
  return (
    options.length > 0 && (
      <div
        id={LIST_ID}
        className="completions floating"
        role="listbox"
        aria-label="Suggestions"
        tabIndex={-1}
      >
        {options.map((option, index) => (
          <div
            key={index}
            id={`${LIST_ID}-${index}`}
            ref={(element) => void (index === active && element?.scrollIntoView({ block: 'nearest' }))}
            role="option"
            aria-selected={index === active}
            // The box keeps the focus.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => choose(option)}
          >
            <strong>{option.name}</strong> <span className="detail">{option.detail}</span>
          </div>
        ))}
      </div>
    )
  );
}
