// What the editor keeps for the page across a reload.
import type { SessionState } from '../../src/views/graph/protocol';
import type { Viewport } from '../core/camera';
import type { Filter } from '../core/filters';
import { type Outline, pathTo } from '../core/outline';
import { editor } from './host';
import { type Pane, type State, useGraph } from './store';

export interface Saved {
  sessionId: string | undefined;
  leafId: string | null | undefined;
  spineId: string | undefined;
  filter: Filter;
  opened: string[];
  unfolded: boolean;
  selectedId: string | null;
  pane: Pane | null;
  query: string;
  viewport: Viewport | null;
}

const KEPT = [
  'session',
  'spine',
  'filter',
  'opened',
  'unfolded',
  'selectedId',
  'pane',
  'query',
  'viewport',
] as const;

export function keepSaving(): void {
  useGraph.subscribe((state, before) => {
    if (state.session && KEPT.some((key) => state[key] !== before[key])) editor.setState(snapshot(state));
  });
}

export function snapshot(state: State): Saved {
  const { session, spine, filter, opened, unfolded, selectedId, pane, query, viewport } = state;
  const place = { sessionId: session?.id, leafId: session?.leafId, spineId: spine.at(-1)?.id };
  return { ...place, filter, opened: [...opened], unfolded, selectedId, pane, query, viewport };
}

/** Read once, because the session may open some time after the page has begun to save again. */
const beforeReload = editor.getState();

/** The view as it was left, unless the session has moved on since. */
export function lastSaved({ id, leafId }: SessionState): Saved | undefined {
  return beforeReload?.sessionId === id && beforeReload.leafId === leafId ? beforeReload : undefined;
}

export function restored(saved: Saved, outline: Outline): Partial<State> {
  const { sessionId, leafId, spineId, opened, ...rest } = saved;
  return { ...rest, opened: new Set(opened), spine: pathTo(outline.get(spineId)) };
}
