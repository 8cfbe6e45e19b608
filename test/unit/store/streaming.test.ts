import { readFileSync, statSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { lastFinishedId } from '../../../src/engine/fork';
import { moveLeaf } from '../../../src/engine/move';
import type { Run } from '../../../src/engine/runs/run';
import { canContinue } from '../../../src/tree/moves';
import {
  anotherWindow,
  beginRun,
  fork,
  newSession,
  openJournal,
  openSession,
  said,
  scratchStore,
} from '../../support/sessions';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] }));
afterEach(() => void vi.useRealTimers());

async function started() {
  const store = scratchStore();
  const session = await newSession(store, ['one']);
  const run = beginRun(session);
  await run.prompt('two', []);
  return { store, session, run };
}

/** Streams a piece, lets a second pass, and waits until the checkpoint is over. */
async function streamForASecond(run: Run, text: string) {
  run.stream(text, 'model');
  vi.advanceTimersByTime(1000);
  await run.live?.saving;
}

/** The session as the next process would find it, were this one to die now. */
const afterCrash = (run: Run) => openJournal(readFileSync(run.session.journal.path));

test('a prompt is in the journal before any reply', async () => {
  const { run } = await started();
  const { tree } = await afterCrash(run);
  expect(tree.leaf?.head).toMatchObject({ type: 'prompt', preview: 'two' });
  expect(canContinue(tree, tree.leafId)).toBe(true);
});

test('each checkpoint costs the same, however long the reply has grown', async () => {
  const { session, run } = await started();
  const size = () => statSync(session.journal.path).size;
  const costs = new Set<number>();
  for (let second = 0; second < 60; second++) {
    const before = size();
    await streamForASecond(run, 'x'.repeat(1000));
    costs.add(size() - before);
  }
  expect([...costs]).toEqual([expect.toSatisfy((cost) => cost > 1000 && cost < 1300)]);

  const before = size();
  await streamForASecond(run, '');
  expect(size()).toBe(before);
  await run.reply('model', {});
  const reopened = await afterCrash(run);
  expect((await said(reopened)).slice(2)).toEqual(['two', 'x'.repeat(60_000)]);
  expect([reopened.tree.turns.length, canContinue(reopened.tree, reopened.tree.leafId)]).toEqual([2, false]);
});

test('a crash keeps the reply up to its last checkpoint, with a character that two of them share', async () => {
  const { run } = await started();
  await streamForASecond(run, 'a \uD83C');
  await streamForASecond(run, '\uDF33 grows');
  run.stream(' and is lost', 'model');

  const session = await afterCrash(run);
  expect(session.tree.leaf?.head).toMatchObject({ type: 'reply', status: 'interrupted', model: 'model' });
  expect((await said(session)).at(-1)).toBe('a 🌳 grows');
  const copy = await fork(scratchStore(), session);
  expect(copy.tree.leaf?.head).toMatchObject({ id: session.tree.leafId, status: 'interrupted' });
  expect(await said(copy)).toEqual(await said(session));
});

test('moving away from an interrupted reply ends its claim, and keeps its text', async () => {
  const { run } = await started();
  await streamForASecond(run, 'half');
  const session = await afterCrash(run);
  const { tree } = session;
  const [partial, earlier] = [tree.leafId, tree.turns[0].last.head.id];
  await moveLeaf(session, partial, earlier, 'rewind');
  await moveLeaf(session, earlier, partial, 'branch');
  expect(canContinue(tree, partial)).toBe(false);
  expect((await said(session)).at(-1)).toBe('half');
});

test('a checkpoint that fails is made up for by the next', async () => {
  const { session, run } = await started();
  await streamForASecond(run, 'a');
  vi.spyOn(session, 'appendLines').mockRejectedValueOnce(new Error('the disk is full'));
  await streamForASecond(run, 'b');
  await streamForASecond(run, 'c');
  expect((await said(await afterCrash(run))).at(-1)).toBe('abc');
});

test('a run stays on its branch, and no move or fork is let in meanwhile', async () => {
  const { store, session, run } = await started();
  await run.reply('model', { toolCalls: [{ id: 'call', name: 'read', arguments: '{}' }] });
  await expect(moveLeaf(session, run.at, null, 'rewind')).rejects.toThrow(/still streaming/);
  await expect(fork(store, session)).rejects.toThrow(/still streaming/);

  await session.append({ type: 'move', parentId: run.at, to: null, reason: 'import' });
  await run.result({ text: 'the result', callId: 'call' });
  expect(await said(session, run.at)).toEqual(['one', 're: one', 'two', '', 'the result']);
});

test('another process knows not to fork a second answer while it streams', async () => {
  const store = scratchStore();
  const session = await newSession(store, ['one', 'two']);
  const [first, second] = session.tree.turns;
  await streamForASecond(beginRun(session, second.id), 'another answer');

  const other = await openSession(anotherWindow(store), session.id);
  await other.poll();
  expect(lastFinishedId(other, other.tree.leafId)).toBe(first.last.head.id);
  expect(lastFinishedId(other, second.last.head.id)).toBe(second.last.head.id);
});
