import type { Move } from '../core/moves';
import { activate, current, dismiss, fit, goToLeaf, move, select } from './navigation';
import { focusPrompt } from './prompt';
import { stepHit } from './search';
import { act, getState } from './store';
import { actionForKey } from './turn-actions';
import { sendToPrompt } from './typing';

export const SEARCH_BOX = 'search-box';

const ARROWS: Record<string, Move> = {
  ArrowUp: 'parent',
  ArrowDown: 'child',
  ArrowLeft: 'previous',
  ArrowRight: 'next',
};

const LETTERS: Record<string, () => void> = {
  '/': () => document.getElementById(SEARCH_BOX)?.focus(),
  p: focusPrompt,
  n: () => void stepHit(1),
  N: () => void stepHit(-1),
  u: () => act({ type: 'undo' }),
  U: () => act({ type: 'redo' }),
  '0': fit,
};

/** The tree's outline in `canvas.css` shows for the same elements. */
const TREE = '.react-flow__node > *, .far-focus';
const TAKES_KEYS = 'input:not([type="checkbox"], [type="radio"]), textarea, [role="menu"]';

/** A letter is a command only while the tree is seen to have the focus. */
export function onKeyDown(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.defaultPrevented || !(target instanceof Element)) return;
  if (key === 'Escape') return run(event, dismiss);
  if (target.closest(TAKES_KEYS)) return;
  if (target.matches(TREE)) return run(event, LETTERS[key] ?? canvasCommand(key, target));
  if (key.length > 1 && target.closest('.canvas')) run(event, canvasCommand(key, target));
  sendToPrompt(event, target);
}

/** A shared page has nothing to type in and nothing to change, so its keys work from anywhere. */
export function onReaderKeyDown(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.defaultPrevented || !(target instanceof Element)) return;
  if (key === 'Escape') return run(event, dismiss);
  if (target.closest(TAKES_KEYS)) return;
  const isOnCanvas = target === document.body || target.closest('.canvas') !== null;
  run(event, LETTERS[key] ?? (isOnCanvas ? canvasCommand(key, target) : undefined));
}

function run(event: KeyboardEvent, command: (() => void) | undefined): void {
  if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command();
}

function canvasCommand(key: string, target: Element): (() => void) | undefined {
  const state = getState();
  const piece = current();
  const arrow = ARROWS[key];
  const first = state.outline.path[0];
  if (arrow) return () => move(arrow);
  if (key === 'Home' && first) return () => select(first.id, true);
  if (key === 'End') return () => goToLeaf(true);
  if (key === 'Enter' || key === ' ')
    return piece && !target.closest('button') ? () => activate(piece) : undefined;

  const turn = state.outline.get(piece?.id);
  if (!turn) return undefined;
  const action = actionForKey(key, turn, state);
  return action && (() => action.run(turn, state));
}
