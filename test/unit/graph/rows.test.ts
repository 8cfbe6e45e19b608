import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lensFor } from '../../../webview/core/filters';
import { fold } from '../../../webview/core/fold';
import { layOutRows, rowsIn } from '../../../webview/core/rows';
import { anyOutline, chain, outlineOf } from './outlines';

function draw(outline) {
  const choices = { filter: 'all', opened: new Set(), unfolded: false, spine: outline.path };
  return layOutRows(fold(lensFor(outline, new Map(), choices, 'rows'), []), outline.path);
}

test('the path is in the first lane, and no line runs through a row of text', () =>
  fc.assert(
    fc.property(anyOutline, (outline) => {
      const { pieces, byId } = draw(outline);
      expect(outline.path.filter(({ id }) => byId.get(id).x !== pieces[0].x)).toEqual([]);
      for (const [index, { parent, y }] of pieces.slice(1).entries()) {
        expect(y).toBeGreaterThan(pieces[index].y);
        expect(pieces.filter((it) => it.y > parent.y && it.y < y && it.x < parent.x)).toEqual([]);
      }
    }),
  ));

test('every lane that passes the bottom of the screen is drawn', () =>
  fc.assert(
    fc.property(anyOutline, fc.nat(1500), (outline, y) => {
      const layout = draw(outline);
      const lanesOf = (pieces) =>
        new Set(
          pieces.filter((it) => it.y > y + 300 && it.parent.y <= y + 300).map(({ parent }) => parent.x),
        );
      expect(lanesOf(rowsIn(layout, { y, height: 300 }))).toEqual(lanesOf(layout.pieces));
    }),
  ));

test('a long session folds only what lies far back', () => {
  expect([55, 20_000].map((length) => draw(outlineOf(chain(length))).pieces.length)).toEqual([56, 1003]);
});
