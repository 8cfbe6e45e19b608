import type { Move } from '../core/moves';
import { activate, current, dismiss, fit, goToLeaf, move, select } from './navigation';
import { focusPrompt } from './prompt';
import { stepHit } from './search';
import { act, getState } from './store';
import { offered, TURN_ACTIONS } from './turn-actions';

export const SEARCH_BOX = 'search-box';

const ARROWS: Record<string, Move> = {
  ArrowUp: 'parent',
  ArrowDown: 'child',
  ArrowLeft: 'previous',
  ArrowRight: 'next',
};

const ANYWHERE: Record<string, () => void> = {
  '/': () => document.getElementById(SEARCH_BOX)?.focus(),
  p: focusPrompt,
  n: () => void stepHit(1),
  N: () => void stepHit(-1),
  u: () => act({ type: 'undo' }),
  U: () => act({ type: 'redo' }),
  '0': fit,
};

export function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const command = event.target instanceof Element && commandFor(event.key, event.target);
  if (!command) return;
  event.preventDefault();
  command();
}

function commandFor(key: string, target: Element): (() => void) | undefined {
  if (key === 'Escape') return dismiss;
  if (target.closest('input, textarea, select, [role="menu"]')) return undefined;
  const isOnCanvas = target === document.body || target.closest('.canvas') !== null;
  return ANYWHERE[key] ?? (isOnCanvas ? canvasCommand(key, target) : undefined);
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
  const action = offered(TURN_ACTIONS.flat(), turn, state).find((it) => it.key === key.toUpperCase());
  return action && (() => action.run(turn, state));
}
