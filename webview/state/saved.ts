// What the editor keeps for the page across a reload.
import type { Viewport } from '../core/camera';
import type { Filter } from '../core/filters';
import { type Outline, pathTo } from '../core/outline';
import { editor } from './host';
import { type Pane, type State, useGraph } from './store';

export interface Saved {
  sessionId: string;
  leafId: string | null;
  spineId: string | undefined;
  filter: Filter;
  opened: string[];
  unfolded: boolean;
  selectedId: string | null;
  pane: Pane | null;
  query: string;
  viewport: Viewport | null;
}

const SETTLE_MS = 150;

export function keepSaving(): void {
  let timer: number | undefined;
  useGraph.subscribe(() => {
    timer ??= setTimeout(() => {
      timer = undefined;
      save(useGraph.getState());
    }, SETTLE_MS);
  });
}

function save({ session, spine, filter, opened, unfolded, selectedId, pane, query, viewport }: State): void {
  if (!session) return;
  const place = { sessionId: session.id, leafId: session.leafId, spineId: spine.at(-1)?.id };
  editor.setState({ ...place, filter, opened: [...opened], unfolded, selectedId, pane, query, viewport });
}

/** The view as it was left, unless the session has moved on since. */
export function restored(id: string, outline: Outline): Partial<State> | undefined {
  const saved = editor.getState();
  if (saved?.sessionId !== id || saved.leafId !== (outline.leaf?.id ?? null)) return undefined;
  const { sessionId, leafId, spineId, opened, ...rest } = saved;
  return { ...rest, opened: new Set(opened), spine: pathTo(outline.get(spineId)) };
}
