import fc from 'fast-check';
import { expect, test } from 'vitest';
import { framing, revealing, seenBy, windowAround } from '../../../webview/core/camera';
import { bottomOf, boxOf, COLUMN, GAP, WIDTH } from '../../../webview/core/layout';
import { step } from '../../../webview/core/moves';
import { intersects, piecesIn } from '../../../webview/core/visible';
import { anyOutline, chain, draw, outlineOf, turnsIn } from './outlines';

test('the path is one straight line, nothing overlaps, and no link crosses a piece', () => {
  fc.assert(
    fc.property(anyOutline, fc.boolean(), (outline, unfolded) => {
      const { pieces } = draw(outline, { unfolded });
      for (const piece of pieces) {
        const { parent, x } = piece;
        if (turnsIn(piece).some((turn) => outline.isOnPath(turn))) expect(x).toBe(0);
        const boxes = [boxOf(piece)];
        if (parent)
          boxes.push({ x: parent.x, y: bottomOf(parent), width: x - parent.x + WIDTH, height: GAP });
        expect(
          pieces.filter((other) => boxes.some((box) => intersects(other, box))).map(({ id }) => id),
        ).toEqual([piece.id]);
      }
    }),
  );
});

test('side branches share the nearest column when there is room', () => {
  const { byId } = draw(outlineOf([...chain(10), 1, 5], 9), { unfolded: true });
  expect([byId.get('t10')?.x, byId.get('t11')?.x]).toEqual([COLUMN, COLUMN]);
});

test('nothing moves when the leaf moves to a drawn turn, or when the path grows', () => {
  fc.assert(
    fc.property(anyOutline, fc.nat(), (outline, pick) => {
      const spine = [...outline.path];
      const before = draw(outline, { unfolded: true });
      const tip = turnsIn(before.pieces.findLast(({ x }) => x === 0))[0];
      outline.add([['new', outline.turns.indexOf(tip), 'prompt', tip.number + 1]]);
      outline.moveLeaf(outline.turns[pick % outline.turns.length].id);
      const after = draw(outline, { unfolded: true, spine });
      expect(before.pieces.map(({ id }) => boxOf(after.byId.get(id)))).toEqual(before.pieces.map(boxOf));
    }),
  );
});

test('the arrow keys reach every piece', () => {
  fc.assert(
    fc.property(anyOutline, (outline) => {
      const { pieces } = draw(outline);
      const reached = new Set([pieces.at(-1)]);
      for (const piece of reached) {
        for (const move of ['parent', 'child', 'previous', 'next'] as const)
          reached.add(step(piece, move, () => false) ?? piece);
      }
      expect(reached.size).toBe(pieces.length - 1);
    }),
  );
});

test('the camera shows what it is sent to, and what is seen is mounted', () => {
  const sizes = fc.record({
    width: fc.integer({ min: 400, max: 2000 }),
    height: fc.integer({ min: 200, max: 1400 }),
  });
  fc.assert(
    fc.property(anyOutline, sizes, fc.nat(), (outline, size, pick) => {
      const layout = draw(outline);
      const piece = layout.pieces[pick % layout.pieces.length];
      const box = boxOf(piece);
      for (const viewport of [
        framing(box, layout.bounds, size),
        revealing(box, size, { x: -5000, y: 900, zoom: 1 }),
      ]) {
        const seen = seenBy(viewport, size);
        expect(seen.x <= box.x && seen.x + seen.width >= box.x + box.width).toBe(true);
        expect(seen.y <= box.y && seen.y + seen.height >= box.y + box.height).toBe(true);
        const mounted = piecesIn(layout, windowAround(seen), () => false);
        expect(
          layout.pieces.filter((other) => intersects(other, seen) && !mounted.includes(other)),
        ).toHaveLength(0);
      }
    }),
  );
});

test.each([
  ['a 20,000-turn chain', chain(20_000)],
  ['500 siblings', [-1, ...Array<number>(500).fill(0)]],
])('%s mounts only a screenful', (_, parents) => {
  const layout = draw(outlineOf(parents), { unfolded: true });
  expect(layout.pieces).toHaveLength(parents.length + 1);
  expect(
    piecesIn(layout, windowAround({ x: 0, y: 0, width: 1200, height: 800 }), () => false).length,
  ).toBeLessThan(16);
});
