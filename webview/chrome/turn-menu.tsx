import {
  Fragment,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { OutlineTurn } from '../core/outline';
import { nameOf } from '../core/words';
import { closeMenu } from '../state/navigation';
import { getState, setState, type State, useNavigator } from '../state/store';
import { actionForKey, MENU, offered, type TurnAction } from '../state/turn-actions';
import { Icon } from '../ui/icon';

const EDGE = 4;

export function openMenu(event: MouseEvent, turnId: string): void {
  // The editor would show its own menu too.
  event.preventDefault();
  const { left, bottom } = event.currentTarget.getBoundingClientRect();
  const at = event.button === 2 ? { x: event.clientX, y: event.clientY } : { x: left, y: bottom };
  setState({
    menu: { turnId, ...at, opener: event.currentTarget instanceof HTMLElement ? event.currentTarget : null },
  });
}

export function TurnMenu(): ReactElement | null {
  const menu = useNavigator((state) => state.menu);
  // Git may answer after the menu has opened, and decides whether Commit is in it.
  useNavigator((state) => state.fates);
  const turn = getState().outline.get(menu?.turnId);
  return menu && turn ? <Menu key={turn.id} at={menu} turn={turn} /> : null;
}

function Menu({ at, turn }: { at: NonNullable<State['menu']>; turn: OutlineTurn }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<string>();
  useLayoutEffect(() => ref.current?.querySelector('button')?.focus(), [at]);
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { style, offsetWidth, offsetHeight } = ref.current;
    style.left = `${Math.max(EDGE, Math.min(at.x, innerWidth - offsetWidth - EDGE))}px`;
    style.top = `${Math.max(EDGE, Math.min(at.y, innerHeight - offsetHeight - EDGE))}px`;
  }, [at, opened]);

  const run = (action: TurnAction | undefined): void => {
    if (!action) return;
    closeMenu();
    action.run(turn, getState());
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const items = [...event.currentTarget.querySelectorAll('button')];
    const index = items.findIndex((item) => item === document.activeElement);
    const to = { ArrowDown: (index + 1) % items.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) items.at(to)?.focus();
    else if (event.key === 'ArrowRight' && items[index]?.ariaExpanded === 'false') items[index].click();
    else run(actionForKey(event.key, turn, getState()));
  };
  return (
    <div
      ref={ref}
      className="menu"
      role="menu"
      aria-label={nameOf(turn)}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => event.preventDefault()}
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || setState({ menu: null })
      }
    >
      {MENU.map(({ name, actions }, index) => (
        <Fragment key={index}>
          {name && (
            <button
              {...ITEM}
              aria-expanded={opened === name}
              onClick={() => setOpened(opened === name ? undefined : name)}
            >
              {name}
              <Icon name={opened === name ? 'chevron-down' : 'chevron-right'} />
            </button>
          )}
          {(!name || opened === name) &&
            offered(actions, turn, getState()).map((action) => (
              <button
                {...ITEM}
                key={action.name}
                className={name && 'nested'}
                aria-label={action.name}
                aria-description={action.phrase}
                aria-keyshortcuts={action.key}
                onClick={() => run(action)}
              >
                <span>
                  {action.name}
                  {action.phrase && <small>{action.phrase}</small>}
                </span>
                <kbd aria-hidden>{action.key}</kbd>
              </button>
            ))}
          {!name && <hr />}
        </Fragment>
      ))}
    </div>
  );
}

const ITEM = {
  role: 'menuitem',
  tabIndex: -1,
  onPointerMove: ({ currentTarget }: MouseEvent<HTMLElement>) => currentTarget.focus(),
};
