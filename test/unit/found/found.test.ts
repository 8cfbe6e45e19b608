import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { inProjectOf } from '../../../src/workspace/projects';
import { changeStampOf } from '../../../src/ingest/found/change-stamp';
import { TranscriptSurvey } from '../../../src/ingest/found/survey';
import { SessionStore } from '../../../src/sessions/session-store';
import { Home } from '../../../src/store/home';
import { newSession, scratchFolder } from '../../support/sessions';
import { claude } from '../formats/agent-records';
import { jsonLines, writeFixture } from '../formats/fixtures';
import { handBack, say } from '../join/terminal';
import { openWindow } from '../window/window';
import { FILES } from './files';
import { machine } from './machine';

test("every agent's sessions of every project are listed by recency, the same before and after a sync", async () => {
  const { add, list, sync, home, store } = machine();
  const expected = Object.keys(FILES).map((agent, daysOld) => {
    const cwd = join(home, `my project.v${daysOld}`, 'a-b');
    mkdirSync(cwd, { recursive: true });
    add(agent, `by ${agent}`, { cwd, daysOld });
    return { agent, title: `by ${agent}`, workspace: cwd };
  });
  const before = await list();
  expect(before).toMatchObject(expected);
  expect(await sync()).toMatchObject({ added: expected.length, failed: 0 });
  expect(await list()).toMatchObject(before.map(({ id }, n) => ({ id, ...expected[n] })));
  expect(await listEverySession(store, undefined)).toMatchObject(
    before.map(({ id, title }) => ({ id, title })),
  );
});

test('a session whose first prompt is longer than a sample is found', async () => {
  const { add, list } = machine();
  add('claude-code', `Long ${'x'.repeat(600_000)}`);
  expect(await list()).toMatchObject([{ title: expect.stringMatching(/^Long/), workspace: '/project' }]);
});

test('the cache follows changes, and may be garbled', async () => {
  const { add, append, list, store, surroundings } = machine();
  const [path] = Array.from({ length: 25 }, (_, n) => add('claude-code', `n${n}`, { daysOld: 1 }));
  await list();
  append(path, { type: 'custom-title', sessionId: 's', customTitle: 'Renamed' });
  const restarted = () =>
    listEverySession(new SessionStore(new Home(store.home.root), 'a test'), surroundings);
  expect((await restarted())[0].title).toBe('Renamed');
  writeFileSync(join(store.home.root, 'sources', 'found-2.jsonl'), '{"path":\0');
  expect(await restarted()).toHaveLength(25);
});

test('the pulse holds still until a session comes, grows or is kept', async () => {
  const { add, append, list, sync, store, surroundings } = machine();
  const path = add('claude-code', 'first');
  const listed = await list();
  const pulse = () => changeStampOf(store.home, surroundings, listed);
  for (const change of [() => add('pi', 'an agent’s first'), () => append(path, {}), sync]) {
    const before = await pulse();
    await list();
    expect(await pulse()).toBe(before);
    await change();
    expect(await pulse()).not.toBe(before);
  }
});

test('a listing that runs out of patience tells how many files it lacks', async () => {
  const { add, list, store, surroundings } = machine();
  for (let n = 0; n < 40; n++) add('claude-code', `n${n}`);
  const { length } = await listEverySession(store, surroundings, { waitMs: 0 });
  expect(TranscriptSurvey.of(store.home).unread).toBeGreaterThan(0);
  expect(TranscriptSurvey.of(store.home).unread).toBeLessThanOrEqual(40 - length);
  await list();
  expect(TranscriptSurvey.of(store.home).unread).toBe(0);
});

test('a hand-back is not listed, nor kept as a second session', async () => {
  const { list, sync, store, home } = machine();
  const session = await newSession(store, ['one']);
  const written = await handBack(session, 'codex');
  const path = writeFixture(readFileSync(written), join(home, '.codex/sessions/rollout-x.jsonl'));
  say('codex', path, 'two');
  expect(await list()).toMatchObject([{ id: session.id }]);
  expect(await sync()).toMatchObject({ added: 0, updated: 1 });
  expect(session.tree.prompts).toBe(2);
});

test('a project has its subfolders and worktrees, however they are spelled, and nothing beside them', () => {
  const root = scratchFolder();
  const [main, linked, other] = ['app', 'app-feature', 'docs'].map((name) => join(root, name));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: root,
      stdio: 'pipe',
    });
  git('init', main);
  git('-C', main, 'commit', '--allow-empty', '-m', 'Start');
  git('-C', main, 'worktree', 'add', linked);
  symlinkSync(main, join(root, 'link'), 'junction');

  const folders = [main, join(main, 'src'), join(linked, 'src'), other, `${main}2`, root, null];
  const isIn = (open) => (workspace) => inProjectOf(new Home(scratchFolder()), open)({ workspace });
  for (const open of [main, linked, join(root, 'link')])
    expect(folders.map(isIn([open]))).toEqual([true, true, true, false, false, false, false]);
  expect(isIn([main, other])(other)).toBe(true);
});

test('a listed session is resumed by its id, and imported only when it is changed', async () => {
  const window = await openWindow({ workspace: scratchFolder() });
  const { add, list } = machine({ home: window.engine.host.surroundings().home, store: window.store });
  add('pi', 'hello');
  const [{ id }] = await list();
  expect(await window.run({ type: 'resume', target: id.slice(0, 5) })).toMatchObject({ type: 'moved' });
  expect([window.session.id, window.store.has(id)]).toEqual([id, false]);
  await window.run({ type: 'pin', pinned: true });
  expect(await list()).toMatchObject([{ id, stored: { pinned: true } }]);
  expect((await window.run({ type: 'resume', target: 'zzzzzz' })).message).toContain('There is no session');
});

test('an imported file is followed as it grows, also after a reload', async () => {
  const path = writeFixture(jsonLines(claude.user('u', null, 'one'), claude.reply('a', 'u', 'ok')));
  const first = await openWindow();
  await first.run({ type: 'resume', target: path });
  const window = await first.reload();
  say('claude-code', path, 'two');
  await vi.waitFor(() => expect(window.session.tree.leaf.head.preview).toBe('re: two'), 10_000);
});
