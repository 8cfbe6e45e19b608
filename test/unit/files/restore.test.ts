import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewRestore } from '../../../src/engine/commands/restore';
import { describePlan, describeReports } from '../../../src/api/wording/file-lists';
import { resultsSeen } from '../../support/model-server';
import { scratchFolder } from '../../support/sessions';
import { create, edit, project } from './project';

/** Turn 2 edits a file, the user edits it, and turn 3 builds on that. */
async function builtOnHandEdit() {
  const made = await project({ 'a.txt': 'start' });
  await made.turn();
  await made.turn(edit('a.txt', 'start', 'two'));
  made.byHand({ 'a.txt': 'two, by hand' });
  await made.turn(edit('a.txt', 'two', 'three'), create('b.txt', 'new'));
  return made;
}

test('files come right after moves that left them behind', async () => {
  const { window, turn, bring, disk } = await project({ 'a.txt': 'original' });
  const left = await turn(edit('a.txt', 'original', 'left'));
  window.model.queue(create('deep/b.txt', 'right'), 'Done.');
  await window.ask('other way', { after: '0' });
  expect(await bring(left)).toEqual({ 'deep/b.txt': 'deleted' });
  expect(await bring('0')).toEqual({ 'a.txt': 'restored' });
  expect(disk()).toEqual({ 'a.txt': 'original' });
});

test('an edit by hand is kept unless it is forced, and then Undo gives it back', async () => {
  const { turn, bring, undo, disk, byHand } = await project({ 'a.txt': 'original' });
  await turn(edit('a.txt', 'original', 'by tool'), create('b.txt', 'new'));
  byHand({ 'a.txt': 'by hand' });
  expect(await bring('0')).toEqual({ 'a.txt': 'kept', 'b.txt': 'deleted' });
  expect(await bring('0', true)).toEqual({ 'a.txt': 'restored' });
  expect(disk()).toEqual({ 'a.txt': 'original' });
  await undo();
  expect(disk()).toEqual({ 'a.txt': 'by hand' });
  expect(await bring('0')).toEqual({ 'a.txt': 'kept' });
});

test.each(['branch', 'fork'])(
  'an edit by hand that a later turn built on is a conflict after /%s',
  async (type) => {
    const { window, bring, disk } = await builtOnHandEdit();
    expect((await window.run({ type, turn: '1' })).message).toContain(
      '2 files differ from how they stood at turn 1, 1 with',
    );
    expect(await bring()).toEqual({ 'a.txt': 'kept', 'b.txt': 'deleted' });
    expect(disk()).toEqual({ 'a.txt': 'three, by hand' });
  },
);

test('the source’s files come back after its fork took them elsewhere', async () => {
  const { window, turn, bring, disk, byHand } = await project({ 'a.txt': 'start\nend\n' });
  await turn();
  await turn(edit('a.txt', 'start', 'two'), create('b.txt', 'new'));
  byHand({ 'a.txt': 'two\nend\nby hand\n' });
  const [source, files] = [window.session.id, disk()];
  await window.run({ type: 'fork', turn: '1' });
  await bring();
  await turn(edit('a.txt', 'start', 'in the fork'), create('c.txt', 'new'));
  const { offers } = await window.run({ type: 'resume', target: source });
  expect(offers.map(({ title }) => title)).toEqual(['Bring files along']);
  expect(await bring()).toEqual({ 'a.txt': 'restored', 'b.txt': 'created', 'c.txt': 'deleted' });
  expect(disk()).toEqual(files);
});

test('a fork brings files back without its source', async () => {
  const { window, turn, bring, disk } = await project({ 'a.txt': 'original' });
  await turn(edit('a.txt', 'original', 'one'));
  await turn(edit('a.txt', 'one', 'two'), create('b.txt', 'new'));
  const source = window.session.id;
  await window.run({ type: 'fork', turn: '1' });
  await window.run({ type: 'delete', sessionId: source });
  expect(await bring()).toEqual({ 'a.txt': 'restored', 'b.txt': 'deleted' });
  expect(disk()).toEqual({ 'a.txt': 'one' });
});

test('each Undo goes one bringing further back', async () => {
  const { window, turn, bring, undo, disk } = await project({ 'a.txt': '0' });
  for (const number of [1, 2]) await turn(edit('a.txt', `${number - 1}`, `${number}`));
  await bring('1');
  await bring('0');
  const seen = [];
  for (let time = 0; time < 2; time++) seen.push((await undo(), disk()['a.txt']));
  expect(seen).toEqual(['1', '2']);
  expect((await window.run({ type: 'undoBringFiles' })).message).toBe('There is nothing to undo.');
});

test('an Undo keeps a later edit, and one that is forced can be undone', async () => {
  const { turn, bring, undo, disk, byHand } = await project({ 'a.txt': '0' });
  await turn(edit('a.txt', '0', '1'));
  await bring('0');
  byHand({ 'a.txt': 'by hand' });
  expect(await undo()).toEqual({ 'a.txt': 'kept' });
  await undo(true);
  expect(disk()).toEqual({ 'a.txt': '1' });
  await undo();
  expect(disk()).toEqual({ 'a.txt': 'by hand' });
});

test('a file that changes after the preview, or lies behind a link, is left alone', async () => {
  const { window, turn, root, byHand } = await project();
  const outside = scratchFolder();
  await turn(...['late.txt', 'linked/a.txt', 'link.txt', 'plain.txt'].map((path) => create(path, 'text')));
  for (const name of ['linked', 'link.txt']) rmSync(join(root, name), { recursive: true });
  writeFileSync(join(outside, 'a.txt'), 'text');
  symlinkSync(outside, join(root, 'linked'));
  symlinkSync(join(outside, 'a.txt'), join(root, 'link.txt'));
  const command = { type: 'bringFiles', turn: '0' };
  const { plan } = await window.inspect({}, (context) => previewRestore(context, command));
  byHand({ 'late.txt': 'typed meanwhile' });
  const { files } = await window.run({ ...command, files: plan.changes });
  expect(files.filter(({ result }) => result === 'deleted').map(({ path }) => path)).toEqual(['plain.txt']);
  expect([join(root, 'late.txt'), join(outside, 'a.txt')].map((it) => readFileSync(it, 'utf8'))).toEqual([
    'typed meanwhile',
    'text',
  ]);
});

test.each(['../escaped.txt', '/tmp/escaped.txt', '.git/hooks/pre-commit', 'a/../../escaped.txt'])(
  'a journal that names %s gets nothing written',
  async (path) => {
    const { window, turn, bring, root } = await project();
    mkdirSync(join(root, '.git'));
    await turn();
    const { session } = window;
    const changes = [{ path, before: null, after: await session.blobs.put(Buffer.from('x')) }];
    const targetId = session.tree.leafId;
    await session.append({ type: 'files', parentId: targetId, targetId, origin: 'derived', changes });
    expect(await bring(undefined, true)).toEqual({ [path]: 'failed' });
  },
);

test('files can be brought to a step inside a turn, and a fork made there', async () => {
  const { window, turn, bring, disk } = await project({ 'a.txt': '0' });
  await turn(edit('a.txt', '0', '1'), edit('a.txt', '1', '2'), create('b.txt', 'late'));
  const step = window.session.tree.allNodes().find(({ head }) => head.type === 'tool_result').head.id;
  expect((await window.run({ type: 'fork', turn: step })).message).toContain('at step 1 of turn 1');
  await bring();
  expect(disk()).toEqual({ 'a.txt': '1' });
  await window.ask('go on');
  expect(resultsSeen(window.model)).toEqual(['Edited a.txt.']);
});

test('a report counts the files and causes that it has no room to name', () => {
  const many = (result, causeOf) =>
    Array.from({ length: 10 }, (_, n) => ({ path: `f${n}`, result, cause: causeOf?.(n) }));
  expect(describeReports(many('deleted'))).toBe('Deleted: f0, f1, f2, f3, f4, f5 and 4 more.');
  expect(describeReports(many('failed', (n) => `Cause ${n}.`))).toMatch(
    /f7 \(Cause 7\)\. And 2 more files\.$/,
  );
});

describe('a Retry', () => {
  const retry = (window) => window.finish({ type: 'retry' });

  test('runs on the files as its turn found them, edits by hand included', async () => {
    const { window, dialogs, model, disk } = await builtOnHandEdit();
    dialogs.answer = 'bring';
    model.queue(create('b.txt', 'again'));
    await retry(window);
    expect(dialogs.asked).toMatchObject([
      { when: 'before turn 3', plan: [{ hold: undefined }, { hold: undefined }] },
    ]);
    expect(disk()).toEqual({ 'a.txt': 'two, by hand', 'b.txt': 'again' });
  });

  test.each(['by hand', 'start'])(
    'leaves alone a file that only the user changed since, to “%s”',
    async (text) => {
      const { window, turn, dialogs, disk, byHand, bring } = await project({ 'a.txt': 'start' });
      await turn(edit('a.txt', 'start', 'one'));
      await turn(create('log.md', 'new'));
      byHand({ 'a.txt': text });
      dialogs.answer = 'overwrite';
      await retry(window);
      expect(dialogs.asked.map(({ plan }) => describePlan(plan))).toEqual([['Will be deleted: log.md']]);
      expect(disk()).toEqual({ 'a.txt': text });
      expect(await bring('1', true)).toEqual({ 'a.txt': 'restored' });
    },
  );

  test.each(['branch', 'fork'])('takes back what an earlier /%s left on the disk', async (type) => {
    const { window, turn, dialogs, disk } = await project({ 'a.txt': 'start' });
    await turn();
    await turn(edit('a.txt', 'start', 'two'));
    await window.run({ type, turn: '1' });
    dialogs.answer = 'bring';
    await retry(window);
    expect(disk()).toEqual({ 'a.txt': 'start' });
  });

  test('says what becomes of each file, also of a conflict that would be deleted', async () => {
    const { window, turn, dialogs, byHand } = await project({ 'a.txt': '0' });
    await turn(edit('a.txt', '0', '1'), ...['b', 'c', 'd', 'e'].map((name) => create(name, 'new')));
    byHand({ b: 'by hand' });
    dialogs.unsaved = ['e'];
    await retry(window);
    expect(describePlan(dialogs.asked[0].plan)).toEqual([
      'Will be deleted: c, d',
      'Will be changed: a.txt',
      'Will stay (a conflict with edits that no turn made; the turn has no such file): b',
      'Will stay (it has unsaved changes): e',
    ]);
  });

  test('that the user backs out of changes nothing', async () => {
    const { window, dialogs, model, disk } = await builtOnHandEdit();
    const before = [window.session.tree.log.length, model.requests.length, disk()];
    dialogs.answer = undefined;
    expect((await retry(window)).type).toBe('failed');
    expect([window.session.tree.log.length, model.requests.length, disk()]).toEqual(before);
  });
});

describe('the setting', () => {
  test('“always” brings files on a move, with Undo, and stops at a conflict or unsaved text', async () => {
    const { window, turn, dialogs, disk, byHand } = await project({ 'a.txt': '0' });
    const first = await turn(edit('a.txt', '0', '1'));
    const second = await turn(edit('a.txt', '1', '2'), create('b.txt', 'new'));
    dialogs.policy = 'always';
    const { message, offers } = await window.run({ type: 'branch', turn: first });
    expect([disk(), offers[0].title]).toEqual([{ 'a.txt': '1' }, 'Undo']);
    expect(message).toContain('Brought 2 files to how they stood at turn 1.');

    dialogs.unsaved = ['a.txt'];
    await window.run({ type: 'branch', turn: second });
    expect(disk()).toEqual({ 'a.txt': '1' });
    dialogs.unsaved = [];
    byHand({ 'a.txt': 'by hand' });
    expect((await window.run({ type: 'branch', turn: second })).offers[0].title).toBe('Bring files along');
    expect(disk()).toEqual({ 'a.txt': 'by hand' });
  });

  test('“never” says what differs, and offers nothing', async () => {
    const { window, turn, dialogs } = await project();
    await turn(create('a.txt', 'new'));
    dialogs.policy = 'never';
    expect((await window.run({ type: 'retry' })).message).toContain(
      '1 file differs from how it stood before turn 1',
    );
    expect(dialogs.asked).toEqual([]);
  });
});

test('a hand-back asks about the files too', async () => {
  const { window, turn, dialogs, disk } = await project();
  await turn();
  await turn(create('a.txt', 'new'));
  dialogs.answer = 'bring';
  expect((await window.run({ type: 'export', format: 'pi', turn: '1' })).message).toContain('Brought 1 file');
  expect(disk()).toEqual({});
});

test('the model is told once of files that were left behind, and never of the user’s own edits', async () => {
  const { window, turn, bring, byHand } = await project({ 'own.txt': '0' });
  await turn(edit('own.txt', '0', '1'));
  byHand({ 'own.txt': 'by hand' });
  await turn(create('a.txt', 'one'));
  await window.ask('another way', { after: '1' });
  expect((await window.ask('next')).filter((text) => text.includes('.txt'))).toEqual([
    expect.stringMatching(/edit them: a\.txt\]\s+another way$/),
  ]);
  await bring('1');
  expect(await window.ask('a third way', { after: '1' })).toEqual(['change it', 'a third way']);
});
