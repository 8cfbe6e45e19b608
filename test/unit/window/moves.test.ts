import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canContinue } from '../../../src/tree/moves';
import { anotherWindow, said } from '../../support/sessions';
import { GREEK, openWindow, windowWith } from './window';

const titles = ({ offers }) => offers.map(({ title }) => title);
const beside = ({ store, model }) => openWindow({ store: anotherWindow(store), model });

test('a turn is named by number, label, id or prefix', async () => {
  const window = await windowWith(GREEK);
  const { tree } = window.session;
  const [, beta] = tree.turns;
  await window.run({ type: 'label', turn: '2', label: 'the good one' });
  for (const turn of ['2', 'the good one', beta.id, beta.id.slice(0, -1)]) {
    await window.run({ type: 'branch', turn });
    expect(tree.leafId).toBe(beta.last.head.id);
    await window.run({ type: 'undo' });
  }
  expect((await window.run({ type: 'label', label: '7' })).message).toContain('taken for a turn number');
});

test('undo and redo retrace moves, and a new move ends what could be redone', async () => {
  const window = await windowWith(GREEK);
  const after = async (command) => (await window.run(command)).message;
  await window.run({ type: 'branch', turn: '2' });
  await window.run({ type: 'branch', turn: '1' });
  expect(await after({ type: 'undo' })).toContain('turn 2');
  expect(await after({ type: 'undo' })).toContain('turn 3');
  expect(await after({ type: 'undo' })).toBe('There is no move to undo.');
  expect(await after({ type: 'redo' })).toContain('turn 2');
  await window.run({ type: 'branch', turn: '1' });
  expect(await after({ type: 'redo' })).toBe('There is no move to redo.');
});

test('a click or a prompt is refused when Current has changed since it was shown', async () => {
  const window = await windowWith(GREEK);
  const shown = { sessionId: window.session.id, turnId: window.session.tree.leaf.turn.id };
  await window.ask('delta');
  for (const command of [
    { type: 'branch', turn: '1' },
    { type: 'prompt', text: 'epsilon' },
  ])
    expect((await window.run(command, { shown })).message).toContain('has changed since');
  expect([window.session.tree.moves, window.model.requests.length]).toEqual([[], 4]);
});

test('no move, fork or prompt while a reply streams, but another process may fork the finished turns', async () => {
  const window = await windowWith(['alpha']);
  await window.stream();
  for (const command of [
    { type: 'branch', turn: '1' },
    { type: 'rewind', by: '1' },
    { type: 'fork', turn: '2' },
    { type: 'retry' },
  ])
    expect(titles(await window.run(command))).toEqual(['Stop the reply']);

  const other = await beside(window);
  expect(titles(await other.run({ type: 'resume', target: window.session.id }))).toEqual([
    'Fork',
    'Take over',
  ]);
  await other.run({ type: 'fork' });
  expect(await said(other.session)).toEqual(['alpha', 'Reply to alpha']);
});

test('a run stays in its session, and keeps the lock, when the window moves on', async () => {
  const window = await windowWith(['alpha']);
  const { run, release, finished } = await window.stream();
  await window.run({ type: 'new' });
  await window.ask('elsewhere');
  const other = await beside(window);
  await other.run({ type: 'resume', target: run.session.id });
  expect(other.session.access.type).toBe('held');
  release(' and more');
  await finished;
  expect((await other.run({ type: 'branch', turn: '2' })).type).toBe('moved');
  expect(await said(other.session)).toEqual(['alpha', 'Reply to alpha', 'slow', 'half and more']);
  expect(await said(window.session)).toEqual(['elsewhere', 'Reply to elsewhere']);
});

test('runs beside the user’s own share its session, and leave Current alone', async () => {
  const window = await windowWith(['alpha']);
  const { session, engine, model } = window;
  const agent = await engine.host.agents.find();
  const at = session.tree.leafId;
  const replies = [model.hang('one'), model.hang('two')];
  const start = (text) =>
    engine.runs.start(session, at, {
      agent,
      goal: { type: 'answer' },
      isInCopy: true,
      open: (run) => run.prompt(text, []),
    });
  const asides = [await start('left'), await start('right')];
  await expect.poll(() => model.requests.length).toBe(3);
  expect(await window.ask('beta')).toEqual(['alpha', 'beta']);
  for (const { release } of replies) release();
  await Promise.all(asides.map(({ ending }) => ending));
  expect((await said(session)).at(-1)).toBe('Reply to beta');
  expect(await Promise.all(asides.map(async ({ run }) => (await said(session, run.at))[2]))).toEqual([
    'left',
    'right',
  ]);
});

test('a stopped reply says so, and can be continued until the leaf moves away from it', async () => {
  const window = await windowWith(['alpha']);
  const { finished } = await window.stream();
  await window.run({ type: 'stop' });
  await window.model.lastRequest.closed;
  expect(await finished).toMatchObject({ message: 'Stopped.', offers: [{ title: 'Continue' }] });
  expect(titles(await window.run({ type: 'resume', target: 'last' }))).toEqual(['Continue']);
  await window.run({ type: 'branch', turn: '1' });
  await window.run({ type: 'undo' });
  expect(canContinue(window.session.tree, window.session.tree.leafId)).toBe(false);
  expect((await said(window.session)).at(-1)).toBe('half');
});

test.each(['/not a command', '', '  Array<string>\n'])(
  'Retry asks %j again exactly, with its attachment',
  async (text) => {
    const window = await windowWith(['alpha']);
    const attachments = [
      { name: 'plan.txt', mime: 'text/plain', blob: await window.session.blobs.put(Buffer.from('the plan')) },
    ];
    await window.ask(text, { attachments });
    await window.finish({ type: 'retry', agent: 'another' });
    const [first, again] = window.model.requests.slice(-2);
    expect([again.model, again.messages]).toEqual(['another', first.messages]);
    expect(again.prompts[1]).toContain('the plan');
    expect(await window.ask('edited', { insteadOf: '2' })).toEqual(['alpha', 'edited']);
  },
);

test('a prompt can name the turn that it follows, and Undo Move goes back', async () => {
  const window = await windowWith(GREEK);
  expect(await window.ask('delta', { after: '1' })).toEqual(['alpha', 'delta']);
  await window.run({ type: 'undo' });
  expect(await window.ask('epsilon')).toEqual([...GREEK, 'epsilon']);
  expect(await window.ask('zeta', { after: '0' })).toEqual(['zeta']);
});

test('the window stays in its session through a repair', async () => {
  const window = await windowWith(GREEK);
  const { id } = window.session;
  appendFileSync(window.store.home.journal(id), 'garbled\n');
  const { answer: diagnosis } = await window.run({ type: 'checkSessions', repair: true });
  expect(diagnosis.damaged).toMatchObject([{ id, repaired: true }]);
  expect(await window.ask('delta')).toEqual([...GREEK, 'delta']);
});
