import fc from 'fast-check';
import { expect, test } from 'vitest';
import { captionsOf, LINE } from '../../../webview/core/captions';
import { centreOf } from '../../../webview/core/shape';
import { anyOutline, chain, draw, outlineOf } from './outlines';

test('no caption lies over another, or over a dot', () => {
  fc.assert(
    fc.property(anyOutline, fc.double({ min: 0.01, max: 0.45, noNaN: true }), (outline, zoom) => {
      const { pieces } = draw(outline, { unfolded: true });
      const captions = captionsOf(pieces, zoom, true);
      const dots = pieces.map((piece) => centreOf(piece, { x: zoom, y: zoom }));
      const boxes = captions.map(({ side, x, y, room }) =>
        side === 'left' ? { from: x - room, to: x, y } : { from: x, to: x + room, y },
      );
      expect(boxes).not.toEqual([]);
      for (const { from, to, y } of boxes) {
        const touching = boxes.filter((it) => it.from < to && it.to > from && Math.abs(it.y - y) < LINE);
        expect(touching).toHaveLength(1);
        expect(dots.filter((dot) => dot[0] > from && dot[0] < to && Math.abs(dot[1] - y) < LINE / 2)).toEqual(
          [],
        );
      }
    }),
    { numRuns: 30 },
  );
});

test('a chain too long to caption in full is sampled, and the first piece given keeps its place', () => {
  const { pieces, bounds } = draw(outlineOf(chain(20_000)), { unfolded: true });
  const captions = captionsOf(pieces.toReversed(), 600 / bounds.height, false);
  expect(captions[0].piece.id).toBe('t19999');
  expect(captions).toHaveLength(600 / LINE);
});
