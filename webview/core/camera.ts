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
const LEAST_READABLE_ZOOM = 0.6;
const MARGIN = 24;
/** Kept clear at the bottom, for a card's buttons and the next turn. */
const BOTTOM_ROOM = 72;
/** And at the right, for the minimap. */
const MINIMAP_ROOM = 140;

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

/** The least pan that brings a box into the clear, at a zoom where it can be read. A distant one is centred. */
export function revealing(box: Box, size: Size, from: Viewport): Viewport {
  const { zoom } = from;
  const centre = centred(box, size, zoom < FAR_ZOOM ? 1 : zoom);
  const middle = { ...centre, y: Math.min(centre.y, MARGIN) };
  if (zoom < FAR_ZOOM) return middle;
  const slide = (axis: 'x' | 'y', length: number, room: number, kept: number): number => {
    const [start, end] = [box[axis] * zoom, (box[axis] + length) * zoom];
    const clear = Math.max(MARGIN - start, Math.min(from[axis], room - kept - end));
    return Math.abs(clear - from[axis]) > room / 2 ? middle[axis] : clear;
  };
  // A box that is already in view stays under the pointer.
  const isInView = from.x + (box.x + box.width) * zoom <= size.width - MARGIN;
  return {
    x: slide('x', box.width, size.width, isInView ? MARGIN : MINIMAP_ROOM),
    y: slide('y', box.height, size.height, bottomRoom(size)),
    zoom,
  };
}

/** As `revealing`, but while every branch can be read side by side, they all stay in view. */
export function following(box: Box, bounds: Box, size: Size, from: Viewport): Viewport {
  const zoom = Math.min(from.zoom, zoomAcross(bounds, size));
  if (zoom < LEAST_READABLE_ZOOM || from.zoom > 1) return revealing(box, size, from);
  const isInView = zoom === from.zoom && from.x >= 0 && from.x + bounds.width * zoom <= size.width;
  return { ...revealing(box, size, { ...from, zoom }), x: isInView ? from.x : centred(bounds, size, zoom).x };
}

const zoomAcross = (bounds: Box, size: Size): number => Math.min(1, (size.width - 2 * MARGIN) / bounds.width);

/** Shows a box with as much of the tree around it as fits, and no more empty canvas than need be. */
export function framing(box: Box, bounds: Box, size: Size): Viewport {
  const whole = fitted(bounds, size);
  const across = zoomAcross(bounds, size);
  const zoom = whole.zoom >= 0.8 ? whole.zoom : across >= LEAST_READABLE_ZOOM ? across : 1;
  const middle = centred(box, size, zoom);
  const [spareX, spareY] = [size.width - bounds.width * zoom, size.height - bounds.height * zoom];
  const within = (wanted: number, least: number): number => Math.min(MARGIN, Math.max(wanted, least));
  return {
    x: spareX >= 2 * MARGIN - 1 ? centred(bounds, size, zoom).x : within(middle.x, spareX - MARGIN),
    y: spareY >= 2 * MARGIN - 1 ? MARGIN : within(middle.y, spareY - bottomRoom(size)),
    zoom,
  };
}

const bottomRoom = ({ height }: Size): number => MARGIN + Math.min(BOTTOM_ROOM, height / 8);

/** A box somewhat larger than what is seen, on a grid, so that it changes seldom during a pan. */
export function windowAround(seen: Box): Box {
  const tile = 2 ** Math.ceil(Math.log2(Math.max(seen.width, seen.height, 1) / 6));
  const before = (at: number): number => (Math.floor(at / tile) - 1) * tile;
  const around = (length: number): number => (Math.ceil(length / tile) + 3) * tile;
  return { x: before(seen.x), y: before(seen.y), width: around(seen.width), height: around(seen.height) };
}

export function isInSight(box: Box, size: Size, from: Viewport): boolean {
  const seen = seenBy(from, size);
  return box.x >= seen.x && box.x + box.width <= seen.x + seen.width;
}
