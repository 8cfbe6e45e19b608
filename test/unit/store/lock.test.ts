import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { lastFinishedId } from '../../../src/engine/fork';
import { listSessions } from '../../../src/sessions/listing';
import { SessionWatcher } from '../../../src/engine/watcher';
import { HeldError, requestTakeOver } from '../../../src/store/lock';
import { canContinue } from '../../../src/tree/moves';
import { summarise } from '../../../src/tree/summary';
import {
  anotherWindow,
  ask,
  beginRun,
  fork,
  newSession,
  openSession,
  said,
  scratchStore,
  storedSession,
} from '../../support/sessions';
import { startWorker } from './processes';

vi.mock('fs-native-extensions', async (original) => {
  const real = await original<{ tryLock: typeof tryLock }>();
  return { tryLock: vi.fn(real.tryLock) };
});

async function twoWindows() {
  const store = scratchStore();
  const first = await newSession(store, ['one']);
  const second = await openSession(anotherWindow(store), first.id);
  const takeOver = (signal = new AbortController().signal, claim = () => second.claim()) =>
    requestTakeOver(store.home, first.id, claim, signal);
  const request = store.home.lockFile(first.id, 'wanted');
  const asked = () => vi.waitUntil(() => existsSync(request), { timeout: 60_000 });
  return { store, first, second, takeOver, request, asked };
}

test('a second window follows, is told who holds the session, and cannot write, delete or repair', async () => {
  const { store, first, second } = await twoWindows();
  await ask(first, 'two');
  await second.poll();
  expect(await said(second)).toEqual(await said(first));
  expect(second.access).toMatchObject({
    type: 'held',
    holder: { name: 'the first window', pid: process.pid },
  });

  const bytes = readFileSync(first.journal.path);
  await expect(ask(second, 'mine')).rejects.toThrow(/is held by the first window \(process \d+ on /);
  await expect(anotherWindow(store).delete(first.id)).rejects.toThrow(HeldError);
  expect(readFileSync(first.journal.path)).toEqual(bytes);

  writeFileSync(first.journal.path, 'garbled\n', { flag: 'a' });
  expect((await checkSessions(anotherWindow(store), true)).damaged).toMatchObject([
    { repaired: false, action: expect.stringMatching(/held by the first window/) },
  ]);
});

test('eight processes that race for one session never interleave', async () => {
  const store = scratchStore();
  const session = await newSession(store);
  const names = [...'abcdefgh'];
  const workers = await Promise.all(names.map((name) => startWorker(store, session.id, 'race', name)));
  expect(workers.map(({ reports }) => reports[0])).toEqual(names.map(() => ({ refused: true })));
  await session.release();
  expect(await Promise.all(workers.map((worker) => worker.ended))).toEqual(names.map(() => 0));

  await session.poll();
  const texts = await said(session);
  const prompts = texts.filter((_, index) => index % 2 === 0);
  expect(texts).toEqual(prompts.flatMap((text) => [text, `re: ${text}`]));
  for (const name of names) {
    expect(prompts.filter((text) => text[0] === name)).toEqual([...'0123456789'].map((n) => `${name}.${n}`));
  }
  expect([session.tree.log.length, session.warnings]).toEqual([160, []]);
});

describe('taking over', () => {
  test('an idle holder hands over with no one at its window', async () => {
    const { store, first, second, takeOver } = await twoWindows();
    const seat = new SessionWatcher({ store }, first, () => undefined);
    onTestFinished(() => seat.leave());
    await takeOver();
    await ask(second, 'two');
    await first.poll();
    expect(first.access).toMatchObject({ type: 'held', holder: { name: 'the second window' } });
    expect(await said(first)).toEqual(['one', 're: one', 'two', 're: two']);
  });

  test('a streaming holder finishes first', async () => {
    const { first, second, takeOver, asked } = await twoWindows();
    const run = beginRun(first);
    await run.prompt('two', []);
    const taken = takeOver();
    await asked();
    await first.poll();
    expect(first.access.type).toBe('writer');

    run.stream('the whole reply', 'model');
    await run.reply('model', {});
    await run.end();
    await first.poll();
    await taken;
    expect(await said(second)).toEqual(['one', 're: one', 'two', 'the whole reply']);
  });

  test('the taker does not answer its own request', async () => {
    const { first, second, takeOver, asked } = await twoWindows();
    const taken = takeOver(undefined, () => second.claim().then(() => second.poll()));
    await asked();
    await first.poll();
    await taken;
    expect(second.access.type).toBe('writer');
  });

  test('a request that was cancelled, or whose sender has gone, is not answered', async () => {
    const { first, takeOver, request, asked } = await twoWindows();
    const cancel = new AbortController();
    const taken = takeOver(cancel.signal);
    await asked();
    cancel.abort();
    await expect(taken).rejects.toThrow(HeldError);
    await first.poll();

    writeFileSync(request, '');
    utimesSync(request, 1, 1);
    await first.poll();
    expect(first.access.type).toBe('writer');
  });

  test('a dead holder needs no waiting, and its partial reply can be continued', async () => {
    const store = scratchStore();
    const id = await storedSession(store, ['one']);
    const worker = await startWorker(store, id, 'stream');
    const session = await openSession(store, id);
    await session.poll();
    expect(session.access).toMatchObject({ type: 'held', holder: { pid: worker.pid } });
    await expect(fork(store, session)).rejects.toThrow(/still being answered/);
    const finished = await fork(store, session, lastFinishedId(session, session.tree.leafId));
    expect(await said(finished)).toEqual(['one', 're: one']);

    await worker.kill();
    await session.poll();
    expect(session.access.type).toBe('free');
    vi.mocked(tryLock).mockClear();
    await session.claim();
    expect(tryLock).toHaveBeenCalledTimes(1);

    const { tree } = session;
    expect(summarise(tree.turns[1]).status).toBe('interrupted');
    expect(canContinue(tree, tree.leafId)).toBe(true);
    const run = beginRun(session);
    run.stream('there was a tree.', 'model');
    await run.reply('model', {});
    await run.end();
    const reopened = await openSession(anotherWindow(store), id);
    expect((await said(reopened)).slice(2)).toEqual([
      'tell a story',
      'Once upon a time\n\nthere was a tree.',
    ]);
    expect([summarise(reopened.tree.turns[1]).status, reopened.warnings]).toEqual([undefined, []]);
  });
});

describe('when someone deletes the lock files', () => {
  test('the holder locks again at its next write', async () => {
    const { store, first, second } = await twoWindows();
    rmSync(join(store.home.root, 'locks'), { recursive: true });
    await ask(first, 'two');
    await expect(second.claim()).rejects.toThrow(HeldError);
  });

  test('the holder gives way to one that has locked meanwhile', async () => {
    const { store, first, second } = await twoWindows();
    rmSync(join(store.home.root, 'locks'), { recursive: true });
    await second.claim();
    await expect(ask(first, 'two')).rejects.toThrow(/held by the second window/);
    await first.poll();
    expect(first.access).toMatchObject({ type: 'held', holder: { name: 'the second window' } });
  });
});

test('where the file system cannot lock, sessions are listed and read, and say why they are read-only', async () => {
  const store = scratchStore();
  const id = await storedSession(store, ['one']);
  const bytes = readFileSync(store.home.journal(id));
  onTestFinished(() => void vi.mocked(tryLock).mockReset());
  vi.mocked(tryLock).mockImplementation(() => {
    throw Object.assign(new Error('no locks available'), { code: 'ENOLCK' });
  });

  const why = /cannot lock files \(no locks available\), so sessions there are read-only/;
  const session = await openSession(store, id);
  await expect(ask(session, 'two')).rejects.toThrow(why);
  await expect(newSession(store)).rejects.toThrow(why);
  await session.poll();
  expect(session.access).toEqual({ type: 'read-only', reason: expect.stringMatching(why) });
  expect(await said(session)).toEqual(['one', 're: one']);
  expect(await listSessions(store, 50)).toMatchObject([{ id, title: 'one' }]);
  expect(readFileSync(store.home.journal(id))).toEqual(bytes);
});
