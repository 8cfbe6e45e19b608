import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe, nest, shortTitle, withDepth } from '../../../src/editor/sessions-view/item';
import { messageOf, pageOf, sectionsOf } from '../../../src/editor/sessions-view/sections';

const item = (id, sourceId, rank = 0, pinned = false) => ({
  id,
  sourceId,
  rank,
  forks: [],
  stored: { pinned },
});
const outline = (items) => withDepth(nest(items)).map(({ item, depth }) => ' '.repeat(depth) + item.id);

test('pinned sessions come first, then the newest, with forks under their source', () => {
  const items = [
    item('old', undefined, 1),
    item('fork', 'old', 4),
    item('orphan', 'gone', 3),
    item('pinned', 'old', 2, true),
  ];
  expect(outline(items)).toEqual(['pinned', 'orphan', 'old', ' fork']);
});

test('every session is listed once, even when imported files name sources in a circle', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(7), { maxLength: 7 }), (sources) => {
      const items = sources.map((source, index) => item(`s${index}`, `s${source}`));
      const ids = items.map(({ id }) => id);
      expect(
        outline(items)
          .map((line) => line.trim())
          .sort(),
      ).toEqual(ids);
    }),
  );
});

test('other workspaces are divided by project, and a page always has the one that the window is in', () => {
  const items = [
    { ...item('a'), workspace: '/work/shop' },
    { ...item('b'), workspace: null, agentName: 'ChatGPT' },
    { ...item('c'), workspace: '/work/shop', forks: [item('fork')] },
    { ...item('d'), workspace: '/home/shop', isCurrent: true },
  ];
  const [others] = sectionsOf([{ name: 'Other workspaces', items, isClosed: false }]);
  expect(others.children).toMatchObject([
    { name: 'shop', folder: '/work/shop', sessions: 3, isClosed: true },
    { name: 'ChatGPT', folder: undefined, sessions: 1, isClosed: true },
    { name: 'shop', folder: '/home/shop', sessions: 1, isClosed: false },
  ]);
  expect(pageOf(others, 1)).toMatchObject([
    { folder: '/work/shop' },
    { folder: '/home/shop' },
    { hidden: 1, noun: 'project' },
  ]);
});

test('a row leaves room for its age and agent', () => {
  const updatedAt = Date.now() - 3 * 86_400_000;
  const row = { title: 'Add a retry to the uploader', updatedAt, notes: ['Codex'], stored: { turns: 2 } };
  expect([shortTitle(row), describe(row)]).toEqual(['Add a retry to the uplo…', '3d · Codex · 2 turns']);
});

test('a list that is filtered or not yet whole says so', () => {
  expect(messageOf(undefined, 0)).toBeUndefined();
  expect(messageOf('Codex', 4200)).toBe('Only sessions of Codex. Still reading: 4,200 files to go…');
});
