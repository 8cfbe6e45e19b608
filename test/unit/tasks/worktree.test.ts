// A task in a worktree of its own, judged by the disk and by git.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { shell } from '../files/project';
import { numbered, story } from '../files/story';

const FILE = numbered(20);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => `sed -i "${row}s/.*/${text}/" a`;

async function task(command, ...flags) {
  const it = await story({ a: FILE, '.gitignore': '.env\n' });
  it.you(`${sow(1, 'mine')}; echo secret > .env`);
  it.model.steps = [shell(command)];
  ({ id: it.id } = await it.json(
    'ask',
    'go',
    '--worktree',
    '--with',
    'scripted',
    '--endpoint',
    it.model.baseUrl,
    '--yes',
    ...flags,
  ));
  const [{ worktree }] = await it.cli.json('status');
  return { it, worktree };
}

test('it lasts across processes, and Finish merges it with what was done meanwhile', async () => {
  const { it, worktree } = await task(`${sow(5, 'beans')}; cp .env seen`, '--copy', '.env');
  await it.turn('git commit -qam "in the worktree"', sow(9, 'peas'));
  expect(it.disk().a).toBe(sown({ 1: 'mine' }));
  it.you(sow(15, 'kale'));
  it.you('echo by hand > note', worktree);
  await it.json('finish');
  expect(it.disk()).toMatchObject({
    a: sown({ 1: 'mine', 5: 'beans', 9: 'peas', 15: 'kale' }),
    note: 'by hand\n',
    seen: 'secret\n',
  });
  expect([existsSync(worktree), it.you('git worktree list').trim().split('\n').length]).toEqual([false, 1]);
  await it.turn(sow(20, 'leeks'));
  expect(it.disk().a).toContain('leeks');
});

test('a conflict writes nothing, and neither it nor a delete removes the worktree', async () => {
  const { it, worktree } = await task(`${sow(5, 'beans')}; echo new > b`);
  it.you(sow(5, 'kale'));
  const before = it.disk();
  expect([(await it.run('finish')).status, (await it.run('delete')).status]).toEqual([1, 1]);
  expect([it.disk(), readFileSync(join(worktree, 'b'), 'utf8')]).toEqual([before, 'new\n']);
  await it.json('finish', '--force');
  expect(it.disk().a).toContain('beans');
  await it.json('restore', '--undo');
  expect(it.disk()).toEqual(before);
});

test("as a git branch it has the task's work, without what the user had not committed", async () => {
  const { it } = await task(sow(5, 'beans'));
  await it.json('finish', '--branch', 'beans');
  expect([it.you('git show beans:a'), it.disk().a]).toEqual([sown({ 5: 'beans' }), sown({ 1: 'mine' })]);
});

test('status tells running from killed and from idle', async () => {
  const it = await story();
  await it.turn('true');
  const states = async () => (await it.cli.json('status')).map(({ state }) => state);
  expect(await states()).toEqual(['idle']);
  const gate = it.gate();
  const { child, ended } = it.startTurn(gate.command);
  await vi.waitUntil(gate.isReached, 30_000);
  expect(await states()).toEqual(['running']);
  child.kill('SIGKILL');
  await ended;
  expect(await states()).toEqual(['failed']);
  await it.turn('true');
  expect(await states()).toEqual(['idle']);
});
