import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnsToOpen } from '../../../webview/core/fold';
import type { Layout } from '../../../webview/core/layout';
import { parting, pathTo } from '../../../webview/core/outline';
import { anyOutline, chain, draw, outlineOf, turnsIn } from './outlines';

const sketch = ({ pieces }: Layout) =>
  pieces.slice(1).map((piece) => (piece.content.type === 'fold' ? turnsIn(piece).length : piece.id));

test('every turn is drawn once, under its parent, and no fold hides a branch point, tip or leaf', () => {
  fc.assert(
    fc.property(anyOutline, fc.constantFrom('all', 'landmarks'), (outline, filter) => {
      const { pieces } = draw(outline, { filter });
      expect(
        pieces
          .flatMap(turnsIn)
          .map(({ id }) => id)
          .sort(),
      ).toEqual(outline.turns.map(({ id }) => id).sort());
      for (const piece of pieces.slice(1)) {
        expect(turnsIn(piece)[0].parent?.id).toBe(turnsIn(piece.parent).at(-1)?.id);
        if (piece.content.type !== 'fold') continue;
        expect(turnsIn(piece).every((turn) => turn.children.length === 1 && turn !== outline.leaf)).toBe(
          true,
        );
      }
    }),
  );
});

test('a long run folds around what stands out, and a short one does not', () => {
  expect(sketch(draw(outlineOf(chain(55))))).toEqual(['t0', 53, 't54']);
  expect(sketch(draw(outlineOf(chain(30)), { labels: ['t3'] }))).toEqual(['t0', 't1', 't2', 't3', 25, 't29']);
});

test('filters keep the path, the landmarks or the labels', () => {
  const outline = outlineOf([-1, 0, 1, 2, 1, 4, 1], 3);
  expect(sketch(draw(outline, { filter: 'path' }))).toEqual(['t0', 't1', 't2', 't3']);
  expect(sketch(draw(outline, { filter: 'landmarks' }))).toEqual([1, 't1', 1, 't3', 1, 't5', 't6']);
  expect(sketch(draw(outline, { filter: 'labelled', labels: ['t4'] }))).toEqual([1, 't1', 1, 't3', 't4']);
});

test('any turn of 20,000 is three clicks away', () => {
  const outline = outlineOf(chain(20_000));
  const opened = new Set<string>();
  for (let click = 0; click < 3; click++) {
    const fold = draw(outline, { opened })
      .pieces.map(turnsIn)
      .find((turns) => turns.includes(outline.get('t12345')));
    for (const { id } of turnsToOpen(fold)) opened.add(id);
  }
  expect(draw(outline, { opened }).byId.has('t12345')).toBe(true);
  expect(opened.size).toBeLessThan(150);
});

test('the path after any moves is the way from the root to the leaf', () => {
  fc.assert(
    fc.property(anyOutline, fc.array(fc.nat(130)), (outline, moves) => {
      for (const move of moves) {
        outline.moveLeaf(outline.turns[move]?.id ?? null);
        expect(outline.path.map(({ id }) => id)).toEqual(pathTo(outline.turns[move]).map(({ id }) => id));
      }
      expect(outline.tips).toBe(outline.turns.filter(({ children }) => children.length === 0).length);
    }),
  );
});

test('two branches part after the last turn that they share', () => {
  const { turns } = outlineOf([-1, 0, 1, 2, 1, -1]);
  expect(parting(turns[3], turns[4])).toEqual({
    shared: turns[1],
    left: [turns[2], turns[3]],
    right: [turns[4]],
  });
  expect(parting(turns[0], turns[5]).shared).toBeUndefined();
});
