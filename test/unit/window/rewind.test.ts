import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GREEK, windowWith } from './window';

const rewind = (by) => ({ type: 'rewind', by });
const confirmationOf = ({ offers }) => offers[0].command;

test('a rewind previews, and the same again carries it out and hands back the prompt', async () => {
  const window = await windowWith(GREEK);
  expect(await window.run(rewind('2'))).toMatchObject({
    type: 'armed',
    message:
      'Rewinding 2 turns goes back to turn 1. Send `/rewind 2` again to confirm. Your files will not be changed.',
  });
  expect(await window.run(rewind('2'))).toMatchObject({
    type: 'moved',
    message: 'Rewound 2 turns, to turn 1. They stay in the tree. Your files were not changed.',
    draft: { text: 'beta', attachments: [] },
  });
  expect(await window.ask('delta')).toEqual(['alpha', 'delta']);
});

test('rewinding every turn makes a second root in the same session', async () => {
  const window = await windowWith(GREEK);
  const { place } = await window.run(rewind('3'));
  await window.run(rewind('3'));
  expect(await window.ask('delta')).toEqual(['delta']);
  expect(window.session.id).toBe(place.sessionId);
});

test.each([
  [['delta'], rewind('1')],
  [['delta'], { type: 'rewind', to: '3' }],
  [[], { type: 'rewind', to: '3' }],
])(
  'with %j after a compaction, %j lands on the turn before it, with its full history',
  async (later, command) => {
    const window = await windowWith(GREEK);
    const { session } = window;
    await session.append({
      type: 'compaction',
      parentId: session.tree.leafId,
      firstKeptId: null,
      body: { text: 'summary' },
    });
    for (const text of later) await window.ask(text);
    await window.run(confirmationOf(await window.run(command)));
    expect(await window.ask('epsilon')).toEqual([...GREEK, 'epsilon']);
  },
);

test.each([
  ['another command', (window) => window.run({ type: 'cancel' })],
  ['a refused command', (window) => window.run({ type: 'branch', turn: '9' })],
  ['another rewind', (window) => window.run(rewind('1'))],
  ['a prompt', (window) => window.ask('delta')],
])('%s in between disarms it, and its button then only says so', async (_, interrupt) => {
  const window = await windowWith(GREEK);
  const confirm = confirmationOf(await window.run(rewind('2')));
  await interrupt(window);
  const { leafId } = window.session.tree;
  expect((await window.run(confirm)).message).toContain('no longer waiting');
  expect((await window.run(rewind('2'))).type).toBe('armed');
  expect(window.session.tree.leafId).toBe(leafId);
});

test('an old button leaves the newer preview armed', async () => {
  const window = await windowWith(GREEK);
  const old = confirmationOf(await window.run(rewind('1')));
  const current = confirmationOf(await window.run(rewind('2')));
  expect((await window.run(old)).type).toBe('failed');
  expect((await window.run(current)).message).toContain('Rewound 2 turns');
});

test.each([
  ...['0', '-1', '4', '1.5', 'two', '1e1', '99999999999999999999'].map(rewind),
  ...['branch', 'fork', 'retry'].flatMap((type) =>
    ['0', '9', 'no such label'].map((turn) => ({ type, turn })),
  ),
])('$type $by $turn changes nothing and names the real length', async (command) => {
  const window = await windowWith(GREEK);
  const { store, session } = window;
  const before = readFileSync(store.home.journal(session.id));
  expect(await window.run(command)).toMatchObject({
    type: 'failed',
    message: expect.stringContaining('this branch has 3 turns'),
  });
  expect(readFileSync(store.home.journal(session.id))).toEqual(before);
  expect(await store.home.sessionIds()).toEqual([session.id]);
});
