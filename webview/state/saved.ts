// What the editor keeps for the page across a reload.
import type { SessionState } from '../../src/api/page/views';
import { type Outline, pathTo } from '../core/outline';
import type { Saved } from '../core/view';
import { editor } from './host';
import { type State, useNavigator } from './store';

const KEPT = [
  'session',
  'spine',
  'filter',
  'opened',
  'unfolded',
  'selectedId',
  'viewed',
  'treeShare',
  'style',
  'pane',
  'query',
  'viewport',
] as const;

export function keepSaving(): void {
  useNavigator.subscribe((state, before) => {
    if (state.session && !state.isGlimpse && KEPT.some((key) => state[key] !== before[key]))
      editor.setState(snapshot(state));
  });
}

export function snapshot(state: State): Saved {
  const { session, spine, filter, opened, unfolded, selectedId, pane, query, viewport } = state;
  const place = { sessionId: session?.id, leafId: session?.leafId, spineId: spine.at(-1)?.id };
  return {
    ...place,
    viewedId: state.viewed?.id,
    treeShare: state.treeShare,
    style: state.style,
    filter,
    opened: [...opened],
    unfolded,
    selectedId,
    pane,
    query,
    viewport,
  };
}

/** Read once, because the session may open some time after the page has begun to save again. */
let beforeReload = editor.getState();

/** The view as it was left, unless the session has moved on since. It is given once, being stale after that. */
export function lastSaved({ id, leafId }: SessionState): Saved | undefined {
  const saved = beforeReload;
  beforeReload = undefined;
  return saved?.sessionId === id && saved.leafId === leafId ? saved : undefined;
}

export function restored(saved: Saved, outline: Outline): Partial<State> {
  const { sessionId, leafId, spineId, viewedId, opened, treeShare, style, ...rest } = saved;
  const viewed = outline.get(viewedId);
  return {
    ...rest,
    viewed: viewed && !outline.isOnPath(viewed) ? viewed : null,
    opened: new Set(opened),
    spine: pathTo(outline.get(spineId)),
  };
}
