import type { Box } from './layout';

export interface Viewport {
  x: number;
  y: number;
  zoom: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Below this zoom cards cannot be read, and the tree's shape is drawn instead. */
export const FAR_ZOOM = 0.45;
const MARGIN = 28;
/** Kept clear at the bottom, where notices appear. */
const NOTICE_ROOM = 72;

export function seenBy({ x, y, zoom }: Viewport, size: Size): Box {
  return { x: -x / zoom, y: -y / zoom, width: size.width / zoom, height: size.height / zoom };
}

export function centred(box: Box, size: Size, zoom: number): Viewport {
  return {
    x: Math.round(size.width / 2 - (box.x + box.width / 2) * zoom),
    y: Math.round(size.height / 2 - (box.y + box.height / 2) * zoom),
    zoom,
  };
}

export function fitted(box: Box, size: Size): Viewport {
  const room = (length: number): number => Math.max(length - 2 * MARGIN, MARGIN);
  return centred(box, size, Math.min(1, room(size.width) / box.width, room(size.height) / box.height));
}

/** The least pan that brings a box into view, at a zoom where it can be read. */
export function revealing(box: Box, size: Size, from: Viewport): Viewport {
  const { zoom } = from;
  if (zoom < FAR_ZOOM) return centred(box, size, 1);
  const slide = (offset: number, start: number, length: number, room: number): number =>
    Math.max(MARGIN - start * zoom, Math.min(offset, room - MARGIN - (start + length) * zoom));
  return {
    x: slide(from.x, box.x, box.width, size.width),
    y: slide(from.y, box.y, box.height, size.height - Math.min(NOTICE_ROOM, size.height / 8)),
    zoom,
  };
}

/** Shows a box with as much of the tree around it as fits, and no more empty canvas than need be. */
export function framing(box: Box, bounds: Box, size: Size): Viewport {
  const whole = fitted(bounds, size);
  const zoom = whole.zoom >= 0.8 ? whole.zoom : 1;
  const middle = centred(box, size, zoom);
  const spare = (room: number, length: number): number => room - length * zoom - MARGIN;
  const [spareX, spareY] = [spare(size.width, bounds.width), spare(size.height, bounds.height)];
  return {
    x: spareX >= MARGIN ? centred(bounds, size, zoom).x : Math.min(MARGIN, Math.max(middle.x, spareX)),
    y: Math.min(MARGIN, Math.max(middle.y, spareY - Math.min(NOTICE_ROOM, size.height / 8))),
    zoom,
  };
}

/** A box somewhat larger than what is seen, on a grid, so that it changes seldom during a pan. */
export function windowAround(seen: Box): Box {
  const tile = 2 ** Math.ceil(Math.log2(Math.max(seen.width, seen.height, 1) / 6));
  const before = (at: number): number => (Math.floor(at / tile) - 1) * tile;
  const around = (length: number): number => (Math.ceil(length / tile) + 3) * tile;
  return { x: before(seen.x), y: before(seen.y), width: around(seen.width), height: around(seen.height) };
}
