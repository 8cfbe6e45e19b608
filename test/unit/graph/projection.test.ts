import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SessionTree } from '../../../src/tree/tree';
import { cardOf, Projection } from '../../../src/api/page/projection';
import { viewMessage } from '../../../src/api/page/protocol';
import { Outline } from '../../../webview/core/outline';

function add(tree: SessionTree, type: string, parentId = tree.leafId, fields = {}) {
  const id = `e${tree.log.length}`;
  tree.add({ type, id, parentId, ...{ time: 1, preview: id, firstKeptId: null }, ...fields });
}

test('a view that is told only the changes has the same tree and cards as the host', () => {
  const step = fc.record({
    type: fc.constantFrom('prompt', 'reply', 'reply', 'tool_result', 'compaction', 'note'),
    jump: fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, { arbitrary: fc.nat(), weight: 1 }),
  });
  fc.assert(
    fc.property(fc.array(fc.array(step, { maxLength: 30, size: 'max' })), (batches) => {
      const tree = new SessionTree();
      const open = () => ({ projection: new Projection(tree), outline: new Outline(), cards: new Map() });
      let view = open();
      for (const batch of batches) {
        for (const { type, jump } of batch) {
          add(
            tree,
            type,
            jump === undefined ? tree.leafId : (tree.log[jump % (tree.log.length + 1)]?.id ?? null),
          );
        }
        if (!view.projection.canFollow(tree)) view = open();
        const { rows, grown, cards } = view.projection.next();
        view.outline.add(rows);
        for (const [id] of grown) view.cards.delete(id);
        for (const card of cards) view.cards.set(card.id, card);
        for (const turn of tree.turns)
          if (!view.cards.has(turn.id)) view.cards.set(turn.id, cardOf(tree, turn));

        const links = (turns: { id: string; parent?: { id: string } | null }[]) =>
          turns.map(({ id, parent }) => [id, parent?.id]);
        expect(links(view.outline.turns)).toEqual(links(tree.turns));
        expect(tree.turns.map(({ id }) => view.cards.get(id))).toEqual(
          tree.turns.map((turn) => cardOf(tree, turn)),
        );
      }
    }),
  );
});

test('in a long session a new turn sends one row, and a move or a live checkpoint none', () => {
  const tree = new SessionTree();
  for (let turn = 0; turn < 5000; turn++) add(tree, 'prompt');
  const projection = new Projection(tree);
  expect(projection.next().cards).toHaveLength(12);

  add(tree, 'move', tree.leafId, { to: 'e7', reason: 'branch' });
  expect(projection.next()).toEqual({ rows: [], grown: [], cards: [] });
  add(tree, 'prompt');
  expect(projection.next()).toMatchObject({
    rows: [['e5001', 7, 'prompt', 9, 1]],
    cards: [{ id: 'e5001' }],
  });
  add(tree, 'checkpoint', 'e5001', { replyId: 'draft' });
  expect(projection.next(['draft']).grown).toEqual([]);
  add(tree, 'checkpoint', 'e5001', { replyId: 'draft' });
  expect(projection.next().grown).toEqual([['e5001', 1]]);
});

test.each([
  { type: 'command', command: { type: 'branch', turn: 'a' } },
  { type: 'open', sessionId: 's', opening: { type: 'file', path: '' } },
  { type: 'ask', serial: 1, sessionId: 's', question: { type: 'image', blob: '../catalog.json' } },
])('a message outside the protocol is refused: %j', (message) => {
  expect(viewMessage.safeParse(message).success).toBe(false);
});
