// Typing ahead, steering and side questions, judged by what the model or the agent receives.
import { expect, test, vi } from 'vitest';
import { queueOf } from '../../../src/engine/runs/queues';
import { statesOf } from '../../../src/features/status/status';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { openWindow as withPrograms } from '../acp/window';
import { create, project } from '../files/project';
import { windowWith } from '../window/window';

const patiently = (check) => vi.waitFor(check, 20_000);
const queued = ({ session }) => queueOf(session.tree).map(({ text }) => text);
const enqueue = async (window, text) => (await window.run({ type: 'enqueue', text })).answer.id;
const untilIdle = (window) =>
  patiently(() => expect([queued(window), window.engine.runs.all.size]).toEqual([[], 0]));

test('queued prompts are sent in order, but for one that was removed', async () => {
  const window = await windowWith([]);
  const { release } = await window.stream();
  await enqueue(window, 'one');
  await window.run({ type: 'unqueue', id: await enqueue(window, 'never') });
  await enqueue(window, 'two');
  expect(window.model.requests).toHaveLength(1);
  release();
  await untilIdle(window);
  expect(window.model.lastRequest.prompts).toEqual(['slow', 'one', 'two']);
});

test('the queue pauses at Stop, survives a reload, and goes on when asked', async () => {
  let window = await windowWith([]);
  const { finished } = await window.stream();
  await enqueue(window, 'later');
  await window.run({ type: 'stop' });
  await finished;
  window = await window.reload();
  expect([queued(window), window.model.requests.length]).toEqual([['later'], 1]);
  await window.run({ type: 'resumeQueue' });
  await untilIdle(window);
  expect(window.model.lastRequest.prompts).toEqual(['slow', 'later']);
});

test('a steer reaches the model inside the running turn', async () => {
  const window = await windowWith([]);
  const { release } = await window.stream();
  await window.run({ type: 'steer', id: await enqueue(window, 'go left') });
  release();
  await untilIdle(window);
  expect([window.model.lastRequest.prompts.at(-1), window.session.tree.prompts]).toEqual([
    expect.stringContaining('go left'),
    1,
  ]);

  await window.run({ type: 'retry' });
  await untilIdle(window);
  expect(window.model.lastRequest.prompts, 'a retry asks both').toEqual(['slow\n\ngo left']);
});

test.each(['fake', 'pi'])('a steer of %s is in the journal where it was heard', async (agent) => {
  const window = withPrograms();
  const { until, finished } = await window.start({ type: 'prompt', text: 'listen', agent });
  await until('text');
  await window.run({ type: 'steer', id: await enqueue(window, 'go left') });
  await finished;
  expect([await window.texts(), window.session.tree.prompts, queued(window)]).toEqual([
    ['listen', 'Listening.', 'go left', 'Heard go left'],
    1,
    [],
  ]);
});

test('a side question during a run sees the conversation, writes nothing, and stays out of it', async () => {
  const { window, model, disk } = await project({}, { isRepository: true });
  await window.ask('first');
  const { release, finished } = await window.stream();
  model.queue(create('b', 'x'), 'Because.');
  const { background, finished: answered } = await window.run({ type: 'btw', text: 'why?' });
  await (background?.finished ?? answered);
  expect(model.lastRequest.prompts).toEqual(['first', 'slow', expect.stringContaining('why?')]);
  release();
  await finished;
  expect([await window.ask('next'), disk()]).toEqual([['first', 'slow', 'next'], {}]);
});

test('a side question is merged whole, and without the turn that it was asked after', async () => {
  const { window, model, turn, disk } = await project({}, { isRepository: true });
  await turn();
  await turn(create('junk', 'x'));
  model.queue(`${'Because. '.repeat(500)}The end.`);
  const { background, finished } = await window.run({ type: 'btw', text: 'why?' });
  await (background?.finished ?? finished);
  const { id } = window.session.tree.turns.at(-1);
  await window.run({ type: 'branch', turn: '1' });
  await window.run({ type: 'bringFiles', afterMove: {} });
  await window.run({ type: 'merge', turn: id });
  await window.ask('next');
  expect([JSON.stringify(model.lastRequest.messages), disk()]).toEqual([
    expect.stringContaining('The end.'),
    {},
  ]);
});

test('a session waits, runs and is then unread, for any process to see', async () => {
  const { window, model, store = window.store } = await project();
  const state = async () =>
    [...(await statesOf(store.home, await listEverySession(store, undefined))).values()].map(
      (it) => it.state,
    );
  model.queue(create('b', 'x'));
  const { release } = model.hang();
  const { finished } = await window.run({ type: 'prompt', text: 'go' });
  await patiently(async () => expect(await state()).toEqual(['waiting']));
  await window.run({ type: 'approve', id: window.engine.runs.approvals.waiting[0].id, decision: 'once' });
  await patiently(async () => expect(await state()).toEqual(['running']));
  release();
  await finished;
  expect(await state()).toEqual(['unread']);
});
