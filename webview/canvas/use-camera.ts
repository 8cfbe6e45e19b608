import { type CoordinateExtent, type OnMove, useReactFlow, useViewportStore } from '@xyflow/react';
import { useEffect, useMemo, useRef } from 'react';
import {
  centred,
  FAR_ZOOM,
  fitted,
  following,
  framing,
  isInSight,
  revealing,
  seenBy,
  type Size,
  type Viewport,
} from '../core/camera';
import { START_ID } from '../core/fold';
import { boxOf } from '../core/layout';
import { scrolledTo, showingRow } from '../core/rows';
import { intersects } from '../core/visible';
import { type Aim, getState, setState, useNavigator } from '../state/store';

const GLIDE_MS = 220;
/** Gliding further than this many screens shows only a blur. */
const LONGEST_GLIDE = 2;
/** The least of the tree that stays on screen, in pixels. */
const SLIVER = 100;

function useCanvasSize(): Size {
  return { width: useViewportStore(({ width }) => width), height: useViewportStore(({ height }) => height) };
}

/** The tree can always be fitted, and cannot be scrolled out of sight. */
export function useLimits(): { extent: CoordinateExtent | undefined; minZoom: number } {
  const width = useNavigator(({ layout }) => layout.bounds.width);
  const height = useNavigator(({ layout }) => layout.bounds.height);
  const isRows = useNavigator(({ layout }) => layout.style === 'rows');
  const size = useCanvasSize();
  const [x, y] = [Math.max(size.width - SLIVER, SLIVER), Math.max(size.height - SLIVER, SLIVER)];
  const extent = useMemo(
    (): CoordinateExtent =>
      isRows
        ? [
            [0, 0],
            [size.width, Math.max(height, size.height)],
          ]
        : [
            [-x, -SLIVER],
            [width + x, height + y],
          ],
    [x, y, width, height, isRows, size.width, size.height],
  );
  // Until React Flow has measured itself, an extent would displace the first viewport.
  return {
    extent: size.width > 0 ? extent : undefined,
    minZoom: isRows ? 1 : Math.min(0.2, SLIVER / Math.max(width, height)),
  };
}

export function firstViewport(size: Size): Viewport {
  const { viewport, layout, session } = getState();
  const leaf = layout.byId.get(session?.leafId ?? START_ID);
  // A tree that has outgrown its cards still has their viewport.
  if (layout.style === 'rows')
    return viewport?.x === 0 || !leaf
      ? scrolledTo(-(viewport?.y ?? 0), layout.bounds, size)
      : showingRow(leaf, layout.bounds, size);
  return viewport ?? framing(leaf ? boxOf(leaf) : layout.bounds, layout.bounds, size);
}

/** Takes the camera where the state aims it. Returns React Flow's handlers for a pan or zoom. */
export function useCamera(): Record<'onMoveStart' | 'onMove' | 'onMoveEnd', OnMove> {
  const flow = useReactFlow();
  const aim = useNavigator((state) => state.aim);
  const { width, height } = useCanvasSize();
  // They are found only after the tree is drawn, and widen it.
  const forkLinks = useNavigator(({ session }) => session?.forkLinks.length);
  const isFollowing = useRef(true);
  // An aim is kept through a resize, as when the pane opens, until the user takes the camera.
  const overruled = useRef<Aim | null>(null);
  // Where the camera was before it made way for the pane, to go back to when the pane closes.
  const beforeReveal = useRef<{ id: string; viewport: Viewport } | null>(null);

  useEffect(() => {
    if (aim?.type !== 'reveal') beforeReveal.current = null;
    if (!aim || aim === overruled.current || width === 0) return;
    if (aim.type === 'follow' && !isFollowing.current) return;
    const size = { width, height };
    const from = flow.getViewport();
    if (aim.type === 'reveal' && aim.id !== beforeReveal.current?.id)
      beforeReveal.current = { id: aim.id, viewport: from };
    const to = destination(aim, size, beforeReveal.current?.viewport ?? from);
    if (!to) return;
    isFollowing.current = showsLeaf(to, size);
    setState({ viewport: to });
    const isNear = Math.hypot(to.x - from.x, to.y - from.y) < LONGEST_GLIDE * Math.max(width, height);
    const isStill =
      matchMedia('(prefers-reduced-motion)').matches || document.body.matches('.vscode-reduce-motion');
    void flow.setViewport(to, { duration: isNear && !isStill ? GLIDE_MS : 0, interpolate: 'linear' });
  }, [aim, flow, width, height, forkLinks]);

  // From the first step on, or a turn that arrives in mid-move would take the camera out of the user's hand.
  const onMove: OnMove = (byUser, viewport) => {
    if (!byUser) return;
    overruled.current = aim;
    beforeReveal.current = null;
    isFollowing.current = showsLeaf(viewport, { width, height });
  };
  return { onMoveStart: onMove, onMove, onMoveEnd: (_, viewport) => setState({ viewport }) };
}

function destination(aim: Aim, size: Size, from: Viewport): Viewport | undefined {
  const { layout } = getState();
  if (layout.style === 'rows') return rowDestination(aim, size, from);
  if (aim.type === 'fit') return fitted(layout.bounds, size);
  if (aim.type === 'look') return centred({ ...aim, width: 0, height: 0 }, size, from.zoom);
  const piece = layout.byId.get(aim.id);
  if (!piece) return undefined;
  if (aim.type === 'frame') return framing(boxOf(piece), layout.bounds, size);
  if (aim.type === 'follow' && from.zoom < FAR_ZOOM) return undefined;
  // A card that was clicked stays under the pointer. One that has to be fetched brings the trunk along.
  if (aim.type === 'reveal' && isInSight(boxOf(piece), size, from))
    return revealing(boxOf(piece), size, from);
  return following(boxOf(piece), layout.bounds, size, from);
}

function rowDestination(aim: Aim, size: Size, from: Viewport): Viewport | undefined {
  const { byId, bounds } = getState().layout;
  if (aim.type === 'look') return scrolledTo(aim.y - size.height / 2, bounds, size);
  const piece = 'id' in aim ? byId.get(aim.id) : undefined;
  return piece && showingRow(piece, bounds, size, aim.type === 'frame' ? undefined : from);
}

function showsLeaf(viewport: Viewport, size: Size): boolean {
  const { layout, session } = getState();
  const leaf = layout.byId.get(session?.leafId ?? START_ID);
  return leaf !== undefined && intersects(leaf, seenBy(viewport, size));
}
