import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { takeInNew } from '../../../src/ingest/import/take-in-new';
import { anotherWindow, openSession, said } from '../../support/sessions';
import { claude } from '../formats/agent-records';
import { writeFixture } from '../formats/fixtures';
import { branches, say } from '../join/terminal';
import { tick } from '../files/transcripts';
import { machine } from './machine';
import { syncUnlessBusy } from '../../../src/ingest/found/sync';
import { importFile } from '../../../src/ingest/import/import';
import { withKnownSession } from '../../../src/ingest/open';

const counts = ({ added, updated, unchanged, failed }) => [added, updated, unchanged, failed];

test('a sync adds, then updates, and a session outlives its file', async () => {
  const { add, sync, list, store } = machine();
  const path = add('claude-code', 'one');
  add('codex', 'other', { daysOld: 3 });
  expect(counts(await sync())).toEqual([2, 0, 0, 0]);
  expect(counts(await sync())).toEqual([0, 0, 2, 0]);
  say('claude-code', path, 'two');
  expect(counts(await sync())).toEqual([0, 1, 1, 0]);

  rmSync(path);
  rmSync(join(store.home.root, 'sources'), { recursive: true });
  expect(counts(await sync())).toEqual([0, 0, 2, 0]);
  const [kept, old] = await list();
  expect(await withKnownSession(store, kept, said)).toEqual(['one', 'ok', 'two', 're: two']);
  expect(Date.now() - old.updatedAt).toBeGreaterThan(2 * 86_400_000);
});

test('a bad file is named and stops nothing, and an unused one is no failure', async () => {
  const { add, sync, store, surroundings } = machine();
  const folder = dirname(add('claude-code', 'one', { daysOld: 1 }));
  writeFileSync(join(folder, 'bad.jsonl'), 'not \0 JSON\n');
  writeFileSync(join(folder, 'empty.jsonl'), '');
  writeFileSync(join(folder, 'unused.jsonl'), '{"type":"summary","summary":"s","leafUuid":"x"}\n');
  const failures = [{ path: join(folder, 'bad.jsonl'), message: expect.stringContaining('bad.jsonl') }];
  expect(await sync()).toMatchObject({ added: 1, failed: 1, failures });

  const failedStamps = new Map();
  const again = async () => counts(await syncUnlessBusy(store, surroundings, {}, failedStamps));
  expect([await again(), await again()]).toEqual([
    [0, 0, 1, 1],
    [0, 0, 1, 0],
  ]);
});

test('a database that cannot be read, for damage or for too old a Node, stops nothing', async () => {
  const { add, sync, home } = machine();
  add('pi', 'one');
  const path = writeFixture('SQLite format 3\0 and no more', join(home, '.local/share/opencode/opencode.db'));
  expect(await sync()).toMatchObject({ added: 1, failures: [{ message: expect.stringContaining(path) }] });
});

test('a deleted session does not come back, and catches up once it is restored', async () => {
  const { add, sync, list, store } = machine();
  const path = add('pi', 'one');
  await sync();
  const [{ id }] = await list();
  await store.delete(id);
  say('pi', path, 'two');
  expect(counts(await sync())).toEqual([0, 0, 0, 0]);
  expect(await list()).toEqual([]);

  await store.undelete(id);
  expect(counts(await sync())).toEqual([0, 1, 0, 0]);
  rmSync(store.home.kept, { recursive: true });
  expect(counts(await sync())).toEqual([1, 0, 0, 0]);
});

test('two syncs at once add each session once', async () => {
  const first = machine();
  const second = machine({ home: first.home, store: anotherWindow(first.store) });
  for (const text of ['a', 'b', 'c']) first.add('codex', text);
  const reports = await Promise.all([first.sync(), second.sync()]);
  expect(reports.map(counts).sort()).toEqual([
    [0, 0, 3, 0],
    [3, 0, 0, 0],
  ]);
});

test('a session that a window holds is left to it, and is no failure', async () => {
  const { add, sync, list, store } = machine();
  const path = add('codex', 'one');
  await importFile(store, path);
  const session = await openSession(anotherWindow(store), (await list())[0].id);
  await session.claim();
  say('codex', path, 'two');
  expect(await sync()).toMatchObject({ held: 1, failed: 0 });
  await session.release();
  expect(counts(await sync())).toEqual([0, 1, 0, 0]);
});

test.each(['claude-code', 'codex', 'pi'])(
  'following %s reads only the end, unless the file was rewritten',
  async (agent) => {
    const { add, list, store } = machine();
    const path = add(agent, 'one');
    for (const text of ['x'.repeat(9000), 'middle', 'y'.repeat(9000), 'last']) say(agent, path, text);
    await importFile(store, path);
    const session = await openSession(store, (await list())[0].id);
    const has = (text) => session.tree.allNodes().some(({ head }) => head.preview === text);

    // Only a reading of the whole would notice this.
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('middle', 'MIDDLE'));
    say(agent, path, 'new');
    await takeInNew(store, session, path);
    expect([has('re: new'), has('MIDDLE')]).toEqual([true, false]);

    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('MIDDLE', 'rewritten'));
    await takeInNew(store, session, path);
    expect(has('rewritten')).toBe(true);
  },
);

test("a title that the user gave outranks a later one of the model's, though only the end is read", async () => {
  const { add, append, sync, list, store } = machine();
  const path = add('claude-code', 'one');
  append(
    path,
    { type: 'custom-title', customTitle: 'Mine' },
    claude.user('u2', 'a', 'two'),
    claude.reply('a2', 'u2', 'ok'),
  );
  await importFile(store, path);
  append(path, { type: 'ai-title', aiTitle: 'Theirs' });
  await sync();
  expect(await list()).toMatchObject([{ stored: { title: 'Mine' } }]);
});

test('a folder that has long been still is listed anew when it gains a session', async () => {
  const { add, sync } = machine();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  for (const agent of ['claude-code', 'codex']) add(agent, 'one');
  expect(counts(await sync())).toEqual([2, 0, 0, 0]);
  tick();
  for (const agent of ['claude-code', 'codex']) add(agent, 'two');
  expect(counts(await sync())).toEqual([2, 0, 2, 0]);
});

test('turns that an agent drops from its file are not lost from what was kept', async () => {
  const { add, sync, list, store } = machine();
  const path = add('pi', 'one');
  const first = readFileSync(path);
  say('pi', path, 'two');
  await sync();
  writeFileSync(path, first);
  say('pi', path, 'other');
  await sync();
  expect(await withKnownSession(store, (await list())[0], branches)).toEqual([
    'one > ok > other > re: other',
    'one > ok > two > re: two',
  ]);
});
