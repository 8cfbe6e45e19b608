// What a commit holds after hand edits, stashes, renames and reverts, judged by git.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { workOf } from '../../../src/engine/authorship/work';
import { fatesOf } from '../../../src/features/commits/fates';
import { SessionStore } from '../../../src/sessions/session-store';
import { Home } from '../../../src/store/home';
import { numbered, story } from '../files/story';

const FILE = numbered(30);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => `sed -i "${row}s/.*/${text}/" a`;
const [BEANS, PEAS, KALE] = ['beans', 'peas', 'kale'].map(
  (it) => `plant ${it} along the southern fence in spring`,
);

test.each([
  ['a change of mode alone', ['chmod +x a']],
  ['a change of mode, and then of name', ['chmod +x a', 'mv a b']],
])('%s is committed whole', async (_, commands) => {
  const it = await story({ a: FILE });
  for (const command of commands) await it.turn(command);
  await it.json('commit', '-m', 'All');
  expect([it.you('git status --short'), it.you('git ls-tree HEAD')]).toEqual([
    '',
    expect.stringMatching(/^100755 .*\n$/),
  ]);
});

test('a change of a few characters is uncommitted, until it is committed', async () => {
  const it = await story({ a: 'x=1\n', b: '' });
  await it.turn('echo x=2 > a');
  await it.turn('echo y=3 > c');
  const states = () =>
    new SessionStore(new Home(it.cli.env.COPPICE_HOME), 'a test').using(it.id, async (session) =>
      [...(await fatesOf(it.root, await workOf(session))).values()].map(({ state }) => state),
    );
  expect(await states()).toEqual(['uncommitted', 'uncommitted']);
  it.you('git commit -qam Two && echo x=2 > b');
  expect(await states()).toEqual([undefined, 'uncommitted']);
});

test('a turn whose revert was undone later is committed', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  await it.turn(sow(12, PEAS));
  await it.json('revert', '2');
  await it.turn();
  await it.json('restore', '--undo');
  await it.json('commit', '-m', 'All');
  expect(it.you('git show HEAD:a')).toBe(sown({ 2: BEANS, 12: PEAS }));
});

test('a turn that comes back from a stash is committed', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  it.you('git stash -q');
  await it.turn(sow(12, PEAS));
  await it.json('commit', '-m', 'Peas');
  it.you('git stash pop -q');
  await it.json('commit', '-m', 'Beans');
  expect(it.you('git show HEAD:a')).toBe(sown({ 2: BEANS, 12: PEAS }));
});

test('a line that the user has touched is committed as the turn wrote it, and one that they replaced is named', async () => {
  const it = await story({ a: FILE, b: 'old\n' });
  await it.turn(sow(2, BEANS), 'echo theirs > b');
  it.you('sed -i s/spring/May/ a; echo mine > b');
  expect((await it.run('commit', '-m', 'Beans')).stderr).toContain('left out, in b');
  expect(it.you('git show HEAD:a HEAD:b')).toBe(`${sown({ 2: BEANS })}old\n`);
});

test('a replaced line stays out though its file has other lines to commit, and an edited one is named', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS), `printf "${BEANS}\\n${KALE}\\n" > new`);
  await it.turn(sow(15, 'skip it'));
  it.you(`${sow(15, 'never')}; sed -i 2s/kale/leeks/ new`);
  const { stderr } = await it.run('commit', '-m', 'Beans');
  expect(stderr).toMatch(/left out, in a\..*without your later edits, in new\./);
  expect(it.you('git show HEAD:a')).toBe(sown({ 2: BEANS }));
});

test('a rename that the user had staged does not take the turn out again', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  it.you('git mv a b');
  await it.json('commit', '-m', 'Beans');
  it.you('git commit -qm Rename');
  expect([it.you('git show HEAD:b'), it.you('git status --short')]).toEqual([sown({ 2: BEANS }), '']);
});

test('the user’s untracked file is not committed because a turn moved it', async () => {
  const it = await story({ 'src/a': FILE });
  it.you('echo mine > src/draft');
  await it.turn('mv src lib');
  expect(await it.run('commit', '-m', 'Move')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('moved from src/draft'),
  });
  expect(it.you('git log --format=%s')).toBe('first\n');
});

test('a line that the user wrote after a turn was killed is not committed as the turn’s', async () => {
  const it = await story({ a: FILE });
  await it.turn();
  const gate = it.gate();
  const { child, ended } = it.startTurn(`${sow(2, BEANS)}; ${gate.command}`);
  await vi.waitFor(() => expect(gate.isReached()).toBe(true), { timeout: 60_000 });
  child.kill('SIGKILL');
  await ended;
  // The file's time of change has to be plainly after the run's death.
  const marks = join(it.cli.env.COPPICE_HOME, 'records/workers', `${it.id}.killed`);
  await vi.waitFor(() => expect(Date.now() - statSync(marks).mtimeMs).toBeGreaterThan(50), {
    timeout: 60_000,
  });
  it.you(sow(20, KALE));
  expect((await it.run('commit', '-m', 'Beans')).status).toBe(1);
  expect(it.you('git show HEAD:a')).toBe(FILE);
});

test.each([
  ['staged', 'git mv a b', 'a'],
  ['committed', 'git mv a b; git commit -qm Rename', 'b'],
])('a turn is committed after a rename that is %s', async (_, rename, path) => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  it.you(rename);
  await it.json('commit', '-m', 'Beans');
  expect([it.you(`git show HEAD:${path}`), it.disk()]).toEqual([
    sown({ 2: BEANS }),
    { b: sown({ 2: BEANS }) },
  ]);
});

test('conflict markers, or a merge under way, stop it and are named', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  await it.turn(sow(2, PEAS));
  await it.run('revert', '1', '--markers');
  expect((await it.run('commit', '-m', 'x')).stderr).toContain('a would have conflict markers');
  it.you(
    'git checkout -q a; git checkout -qb other; touch b; git add b; git commit -qm b; git checkout -q main',
  );
  it.you('git merge -q --no-ff --no-commit other');
  expect((await it.run('commit', '-m', 'x')).stderr).toContain('in the middle of a merge');
});

test('a commit keeps its turn through a rebase over a rename', async () => {
  const it = await story({ a: FILE });
  it.you('git checkout -qb beans');
  await it.turn(sow(2, BEANS));
  it.you(
    'git commit -qam Beans; git checkout -q main; git mv a z; git commit -qm Rename; git rebase -q main beans',
  );
  expect(await it.cli.json('log', 'main..HEAD')).toMatchObject([{ subject: 'Beans', turns: [{ turn: 1 }] }]);
});

test('a revert is committed where a rebase has changed the commit that it takes back', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  await it.turn(sow(12, PEAS));
  await it.json('commit', '--turns', '1', '-m', 'Beans');
  it.you(`git stash -q; ${sow(30, 'theirs')}; git commit -qam Theirs; git stash pop -q`);
  await it.json('revert', '1');
  await it.json('commit', '-m', 'Peas');
  expect(it.you('git show HEAD:a')).toBe(sown({ 12: PEAS, 30: 'theirs' }));
});

test('a turn is committed under the name that a reverted rename gave back', async () => {
  const it = await story({ a: FILE });
  await it.turn('mv a z');
  await it.turn(`sed -i "2c ${BEANS}" z`);
  await it.json('revert', '1');
  await it.json('commit', '--turns', '2', '-m', 'Beans');
  expect([it.you('git show HEAD:a'), it.you('git status --short')]).toEqual([sown({ 2: BEANS }), '']);
});

test('what lies in another repository is named', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS), 'git init -q app; echo new > app/f');
  expect((await it.run('commit', '-m', 'Beans')).stderr).toContain('another repository: app/f');
});
