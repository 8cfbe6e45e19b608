import { expect, onTestFinished, test } from 'vitest';
import { label } from '../../../src/engine/commands/annotations';
import { branch } from '../../../src/engine/commands/moves';
import { prompt } from '../../../src/engine/commands/prompts';
import { Engine } from '../../../src/engine/engine';
import { openShell } from '../cli/shell';
import { GREEK, windowWith } from '../window/window';

/** An engine with no window, and the ids of two sessions that nobody has open. */
async function twoSessions() {
  const window = await windowWith(GREEK);
  const ids = [window.session.id, (await window.run({ type: 'fork' })).place.sessionId];
  await window.close();
  const engine = new Engine(window.store, window.engine.host);
  onTestFinished(() => engine.close());
  return { engine, ids, store: window.store };
}

test('a session’s commands wait for each other, and not for another session’s', async () => {
  const { engine, ids } = await twoSessions();
  const [order, held] = [[], {}];
  held.promise = new Promise((resolve) => (held.resolve = resolve));
  const first = engine.within({ sessionId: ids[0] }, 'writes', {}, () => held.promise);
  const [same, other] = ids.map((sessionId) =>
    engine.run(label, { label: 'x' }, { sessionId }).then(() => order.push(sessionId)),
  );
  await other;
  held.resolve();
  await Promise.all([first, same]);
  expect(order).toEqual(ids.toReversed());
});

test('a command that expects the leaf elsewhere changes nothing', async () => {
  const { engine, ids, store } = await twoSessions();
  const target = { sessionId: ids[0], expectedTurnId: 'another' };
  await expect(engine.run(branch, { turn: '1' }, target)).rejects.toThrow('has changed');
  expect(await store.using(ids[0], async ({ tree }) => tree.leaf.turn.number)).toBe(3);
});

test('a refused first prompt leaves no session', async () => {
  const { engine, ids, store } = await twoSessions();
  await expect(engine.run(prompt, { text: ' ' }, { sessionId: null })).rejects.toThrow('empty');
  expect((await store.home.sessionIds()).sort()).toEqual(ids.sort());
});

test('of eight rewinds at once, each rewinds one turn or exits as busy', async () => {
  const { store, run, json } = await openShell();
  const window = await windowWith([...'abcdefghij'], { store });
  const { id } = window.session;
  await window.close();
  const all = await Promise.all(Array.from({ length: 8 }, () => run('rewind', id, '--by', '1')));
  const [done, others] = [true, false].map((is) => all.filter(({ status }) => (status === 0) === is));
  expect(others.map(({ status }) => status)).toEqual(others.map(() => 3));
  expect(new Set(done.map(({ stdout }) => stdout)).size).toBe(Math.max(1, done.length));
  expect((await json('show', id)).turns.filter(({ onPath }) => onPath)).toHaveLength(10 - done.length);
});
