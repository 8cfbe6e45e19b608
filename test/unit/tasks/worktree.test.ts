// A task in a worktree of its own, judged by the disk and by git.
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { previewFinish } from '../../../src/features/worktree/finish';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { git, project, shell } from '../files/project';
import { numbered, story } from '../files/story';

const FILE = numbered(20);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => `sed -i "${row}s/.*/${text}/" a`;

/** Resolves with the worktree. */
async function begin(it, command, ...flags) {
  it.model.steps = [shell(command)];
  const agent = ['--with', 'scripted', '--endpoint', it.model.baseUrl, '--yes'];
  ({ id: it.id } = await it.json('ask', 'go', '--worktree', ...agent, ...flags));
  return (await it.cli.json('status'))[0].worktree;
}

const savedFile = (said, path) => readFileSync(join(/saved in (\S+) instead/.exec(said)[1], path), 'utf8');

async function task(command, ...flags) {
  const it = await story({ a: FILE, '.gitignore': '.env\n' });
  it.you(`${sow(1, 'mine')}; echo secret > .env`);
  return { it, worktree: await begin(it, command, ...flags) };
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

test('work beside a session’s subfolder is not merged away, and a git branch takes it', async () => {
  const it = await story({ 'p/a': FILE, 'q/b': 'b\n' }, { folder: 'p' });
  const worktree = await begin(it, `${sow(5, 'beans')}; echo more >> ../q/b; echo new > ../top`);
  const before = it.disk();
  expect(await it.run('finish')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('../q/b, ../top'),
  });
  expect([it.disk(), existsSync(worktree)]).toEqual([before, true]);
  await it.json('finish', '--branch', 'all');
  expect(it.you('git diff --name-only main all')).toBe('p/a\nq/b\ntop\n');
});

test('an Undo of Finish can be undone, since hand edits are nowhere else', async () => {
  const { it, worktree } = await task(sow(5, 'beans'));
  it.you(`echo by hand > note; ${sow(9, 'peas')}`, worktree);
  const before = it.disk();
  await it.json('finish');
  const merged = it.disk();
  expect((await it.run('restore', '--undo')).stderr).toContain('once more');
  expect(it.disk()).toEqual(before);
  await it.json('restore', '--undo');
  expect(it.disk()).toEqual({ ...merged, note: 'by hand\n' });
});

test('what it has merged from the main folder is none of its work', async () => {
  const it = await story({ a: FILE, b: 'b\n' });
  await begin(it, sow(5, 'beans'));
  it.you('echo later > later; echo second > b; git add .; git commit -qm later');
  await it.turn('git merge -q main');
  it.you('git rm -q later; echo third > b; git commit -qam latest');
  await it.json('finish');
  expect(it.disk()).toEqual({ a: sown({ 5: 'beans' }), b: 'third\n' });
});

test('ignored files come along, and commits that no branch has are named', async () => {
  const { it, worktree } = await task(
    `${sow(5, 'beans')}; echo more >> .env; git commit -qam mine`,
    '--copy',
    '.env',
  );
  it.you('echo "*.notes" >> .git/info/exclude; echo main > both.notes');
  it.you('echo by hand | tee both.notes > own.notes', worktree);
  const commit = it.you('git rev-parse --short=7 HEAD', worktree).trim();
  const { stdout } = await it.run('finish');
  expect(stdout).toContain(`git branch NAME ${commit}`);
  expect(savedFile(stdout, 'both.notes')).toBe('by hand\n');
  expect(it.disk()).toMatchObject({
    '.env': 'secret\nmore\n',
    'own.notes': 'by hand\n',
    'both.notes': 'main\n',
  });
});

test('an ignored file that fits no git branch is saved, until the session is deleted for good', async () => {
  const { it } = await task(`${sow(5, 'beans')}; echo $((6 * 7))token > .env`);
  expect(savedFile((await it.run('finish', '--branch', 'beans')).stdout, '.env')).toBe('42token\n');
  await it.json('delete', '--forever');
  expect(it.isStored('42token')).toBe(false);
});

test.each([['--discard'], ['--branch', 'beans']])(
  'after %s the agent hears that its edits are not here',
  async (...flags) => {
    const { it } = await task(sow(5, 'beans'));
    await it.json('finish', ...flags);
    await it.turn();
    expect(JSON.stringify(it.model.lastRequest.messages.at(-1))).toMatch(
      /changed outside this conversation.*: a/,
    );
  },
);

test('it follows its project to another folder', async () => {
  const { it } = await task(sow(5, 'beans'));
  const moved = join(scratchFolder(), 'moved');
  renameSync(it.root, moved);
  await (await openShell(it.cli.env, moved)).json('finish', it.id);
  expect(readFileSync(join(moved, 'a'), 'utf8')).toBe(sown({ 1: 'mine', 5: 'beans' }));
  expect(it.you('git worktree list', moved).trim().split('\n')).toHaveLength(1);
});

test('a repository that was begun in it fits no branch, and is merged with its history', async () => {
  const { it } = await task(
    'git init -q app; cd app; echo new > f; git add f; git -c user.name=t -c user.email=t@t commit -qm First',
  );
  expect((await it.run('finish', '--branch', 'app')).stderr).toContain('A branch cannot hold app/f');
  await it.json('finish');
  expect(it.you('git log --format=%s; git status --short', join(it.root, 'app'))).toBe('First\n');
});

test('what another session has merged from it is not brought twice', async () => {
  const { it } = await task(`${sow(5, 'beans')}; seq 9 > made`);
  const taskId = it.id;
  it.id = 'new';
  const { id: mainId } = await it.turn();
  await it.cli.json('merge', mainId, '1', '--from', taskId);
  it.you(sow(5, 'runner beans'));
  it.id = taskId;
  await it.turn('mv made moved');
  await it.json('finish');
  expect(it.disk()).toMatchObject({ a: sown({ 1: 'mine', 5: 'runner beans' }), moved: expect.any(String) });
  expect(it.disk().made).toBeUndefined();
});

test.each([
  ['into another worktree', ['--worktree'], () => undefined],
  ['and then restored away', [], (it) => it.json('restore', '--at', '1')],
  ['and then taken out by hand', [], (it) => it.you(sow(5, 'line 5'))],
])('what another session has merged %s still comes with Finish', async (_, flags, afterwards) => {
  const { it } = await task(sow(5, 'beans'));
  const taskId = it.id;
  const agent = ['--with', 'scripted', '--endpoint', it.model.baseUrl];
  it.model.steps = [];
  ({ id: it.id } = await it.cli.json('ask', 'new', 'go', ...agent, ...flags));
  await it.json('merge', '1', '--from', taskId);
  await afterwards(it);
  expect(it.disk().a).toBe(sown({ 1: 'mine' }));
  await it.cli.json('finish', taskId);
  expect(it.disk().a).toBe(sown({ 1: 'mine', 5: 'beans' }));
});

test('its git branch has the turns that the main folder has picked', async () => {
  const { it } = await task(sow(5, 'beans'));
  const taskId = it.id;
  it.id = 'new';
  await it.turn();
  await it.json('pick', '1', '--from', taskId);
  await it.cli.json('finish', taskId, '--branch', 'beans');
  expect(it.you('git show beans:a')).toBe(sown({ 5: 'beans' }));
});

test('what was written in an ignored folder is saved, or named if it is an installation', async () => {
  const { it } = await task(
    'printf "build\\nmods\\n" >> .gitignore; mkdir build mods; echo plan > build/plan; cd mods; touch $(seq 201)',
  );
  const { stdout } = await it.run('finish');
  expect([savedFile(stdout, 'build/plan'), stdout]).toEqual([
    'plan\n',
    expect.stringContaining('removed with the worktree: mods'),
  ]);
});

test('its turn can be reverted after the main folder has renamed the file', async () => {
  const it = await story({ a: FILE });
  await begin(it, sow(5, 'beans'));
  it.you('git mv a z; git commit -qm Rename');
  await it.json('finish');
  await it.json('revert', '1');
  expect(it.disk()).toEqual({ z: FILE });
});

test('a branch has the session’s earlier work too, and names what it lacks of the user’s', async () => {
  const it = await story({ a: FILE });
  await it.turn('echo lib > lib');
  it.you('echo mine >> lib');
  await begin(it, 'echo use > use');
  expect((await it.run('finish', '--branch', 'f')).stdout).toContain('not committed in lib.');
  expect(it.you('git show f:lib f:use')).toBe('lib\nuse\n');
});

test('a branch from an earlier turn lacks the later one, though that is committed', async () => {
  const { window, turn, root } = await project({ a: FILE }, { isRepository: true });
  for (const setting of ['name', 'email']) git(root, 'config', `user.${setting}`, 'test');
  await turn();
  await turn(shell(`${sow(2, 'weeds')}; touch weeds; git add -A; git commit -qm weeds`));
  await window.run({ type: 'worktree', turn: '1' });
  await turn(shell('touch b'));
  await window.run({ type: 'finish', branch: 'f' });
  expect([git(root, 'ls-tree', '--name-only', 'f'), git(root, 'show', 'f:a')]).toEqual(['a\nb\n', FILE]);
});

test('a conflict that a Finish overwrote is one again once that is undone', async () => {
  const { window, turn, byHand } = await project({ a: FILE }, { isRepository: true });
  await window.run({ type: 'worktree' });
  await turn(shell(`${sow(2, 'beans')}; touch b`));
  byHand({ a: sown({ 2: 'kale' }) });
  const { changes } = await window.inspect({}, previewFinish);
  await window.run({ type: 'finish', force: true, files: changes.slice(0, 1) });
  await window.run({ type: 'undoBringFiles' });
  expect((await window.run({ type: 'finish' })).files).toMatchObject([{ path: 'a', result: 'kept' }]);
});

test.each([false, true])(
  'a second Finish brings what the first left; the first undone: %s',
  async (isUndone) => {
    const { window, turn, disk } = await project({ a: FILE }, { isRepository: true });
    await window.run({ type: 'worktree' });
    await turn(shell('echo one > n; echo kept > k; echo b > b'));
    await window.run({ type: 'finish', files: ['n', 'k'].map((path) => ({ path, before: null })) });
    expect(Object.keys(disk()).sort()).toEqual(['a', 'k', 'n']);
    if (isUndone) await window.run({ type: 'undoBringFiles' });
    await turn(shell('echo two > n'));
    await window.run({ type: 'finish' });
    expect(disk()).toEqual({ a: FILE, b: 'b\n', k: 'kept\n', n: 'two\n' });
  },
);
