import type { Filter, Style } from '../core/filters';
import { type Piece, START_ID, turnsToOpen } from '../core/fold';
import { type Move, step, stepInRows } from '../core/moves';
import { type Outline, type OutlineTurn, tipOf } from '../core/outline';
import { act, getState, isOnPath, redraw, setState } from './store';

const RECENT = 4;

export function recentTurns(outline: Outline): Set<string> {
  return new Set(outline.path.slice(-RECENT).map(({ id }) => id));
}

/**
 * Selects a piece and pans to it. A turn that is folded or filtered away is brought out first. The
 * conversation scrolls to a turn, and if that is off the path, shows the branch that ends there.
 */
export function select(id: string, takesFocus = false): void {
  const { layout, outline, opened, filter } = getState();
  const turn = outline.get(id);
  if (turn && !layout.byId.has(id)) {
    const isFilteredOut = filter === 'path' && !outline.isOnPath(turn);
    const neighbours = [turn.parent ?? turn, turn, turn.children[0] ?? turn].map((near) => near.id);
    redraw({ opened: new Set([...opened, ...neighbours]), filter: isFilteredOut ? 'all' : filter });
  }
  setState({ selectedId: id, aim: { type: 'reveal', id, takesFocus } });
  if (!turn) return;
  const hit = getState().search?.hits.find(({ turnId }) => turnId === id) ?? null;
  setState({ viewed: outline.isOnPath(turn) ? null : turn, scroll: { turnId: id, part: hit?.part }, hit });
}

/** Shows a sibling with the rest of its branch. Nothing moves until a prompt is sent there. */
export function showSibling(sibling: OutlineTurn): void {
  select(sibling.id);
  if (getState().viewed) setState({ viewed: tipOf(sibling) });
}

/** Shows a turn in the conversation, or compares it when a second turn was asked for. */
export function showTurn(id: string): void {
  const { comparingId } = getState();
  select(id);
  if (comparingId && comparingId !== id) compare(comparingId, id);
  else setState(({ pane }) => ({ pane: pane?.type === 'context' ? { ...pane, turnId: id } : null }));
}

export function compare(left: string, right: string): void {
  setState({ pane: { type: 'compare', left, right }, comparingId: null });
}

export function activate({ id, content }: Piece): void {
  if (content.type === 'turn') showTurn(id);
  if (content.type === 'forkLink') act({ type: 'resume', target: content.forkLink.sessionId });
  if (content.type === 'fold') {
    const ids = turnsToOpen(content.turns).map((turn) => turn.id);
    redraw({ opened: new Set([...getState().opened, ...ids]) });
    if (ids[0]) setState({ selectedId: ids[0], aim: { type: 'reveal', id: ids[0], takesFocus: true } });
  }
}

/** The piece that the keyboard acts on. */
export function current(): Piece | undefined {
  const { layout, selectedId, outline } = getState();
  return layout.byId.get(selectedId ?? '') ?? layout.byId.get(outline.leaf?.id ?? START_ID);
}

export function move(direction: Move): void {
  const from = current();
  if (!from) return;
  const state = getState();
  const to = state.layout.style === 'rows' ? stepInRows(state.layout, from, direction) : undefined;
  select((to ?? step(from, direction, (piece) => isOnPath(state, piece)) ?? from).id, true);
}

/** Also straightens the path. */
export function goToLeaf(takesFocus = false): void {
  const { outline } = getState();
  const id = outline.leaf?.id ?? START_ID;
  redraw({
    spine: [...outline.path],
    aim: { type: 'frame', id, takesFocus },
    selectedId: takesFocus ? id : null,
    viewed: null,
    scroll: {},
  });
}

export const fit = (): void => setState({ aim: { type: 'fit' } });

export function setFilter(filter: Filter): void {
  const isFolded = filter === 'landmarks' || filter === 'labelled';
  setState({ filter, opened: isFolded ? new Set() : recentTurns(getState().outline) });
  goToLeaf();
}

export function setUnfolded(unfolded: boolean): void {
  const { outline } = getState();
  const kept = outline.get(current()?.id) ?? outline.leaf;
  const opened = recentTurns(outline);
  if (kept) opened.add(kept.id);
  redraw({ unfolded, opened, aim: { type: 'frame', id: kept?.id ?? START_ID } });
}

export function setStyle(style: Style): void {
  const id = current()?.id ?? START_ID;
  redraw({ style, viewport: null, opened: new Set([...getState().opened, id]), aim: { type: 'frame', id } });
}

/** Escape: closes the topmost thing that is open. */
export function dismiss(): void {
  const { menu, session, comparingId, pane, notice, query, viewed } = getState();
  const isInTree = document.activeElement?.closest('.canvas, [role="menu"]') !== null;
  if (menu) closeMenu();
  else if (session?.armed) act({ type: 'cancel' });
  else if (comparingId) setState({ comparingId: null });
  else if (pane) setState({ pane: null });
  else if (notice || query) setState({ notice: null, query: '', hit: null });
  else if (viewed) goToLeaf(isInTree);
}

export function closeMenu(): void {
  getState().menu?.opener?.focus({ preventScroll: true });
  setState({ menu: null });
}
