import { Fragment, type KeyboardEvent, type MouseEvent, type ReactElement } from 'react';
import { nameOf } from '../core/words';
import { closeMenu } from '../state/navigation';
import { getState, setState, useNavigator } from '../state/store';
import { offered, TURN_ACTIONS } from '../state/turn-actions';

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
  const state = getState();
  const turn = state.outline.get(menu?.turnId);
  if (!menu || !turn) return null;

  const place = (element: HTMLElement | null): void => {
    if (!element) return;
    element.style.left = `${Math.max(EDGE, Math.min(menu.x, innerWidth - element.offsetWidth - EDGE))}px`;
    element.style.top = `${Math.max(EDGE, Math.min(menu.y, innerHeight - element.offsetHeight - EDGE))}px`;
    element.querySelector('button')?.focus();
  };
  return (
    <div
      ref={place}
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
      {TURN_ACTIONS.map((group, index) => (
        <Fragment key={index}>
          {index > 0 && <hr />}
          {offered(group, turn, state).map((action) => (
            <button
              key={action.name}
              role="menuitem"
              tabIndex={-1}
              aria-keyshortcuts={action.key}
              onPointerMove={({ currentTarget }) => currentTarget.focus()}
              onClick={() => {
                closeMenu();
                action.run(turn, getState());
              }}
            >
              {action.name}
              <kbd aria-hidden>{action.key}</kbd>
            </button>
          ))}
        </Fragment>
      ))}
    </div>
  );
}

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')];
  const at = items.findIndex((item) => item === document.activeElement);
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to !== undefined) items.at(to)?.focus();
  else items.find((item) => item.ariaKeyShortcuts === event.key.toUpperCase())?.click();
}
