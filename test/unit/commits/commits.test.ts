// From turns to commits and back, judged by git.
import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { git, put } from '../files/project';
import { numbered, story } from '../files/story';

const FILE = numbered(30);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => `sed -i "${row}s/.*/${text}/" a`;
const [BEANS, PEAS, KALE] = ['beans', 'peas', 'kale'].map(
  (it) => `plant ${it} along the southern fence in spring`,
);
const turnsByCommit = async (cli, ...range) =>
  (await cli.json('log', ...range)).map(({ subject, turns }) => [subject, turns.map(({ turn }) => turn)]);

test("a commit has exactly its turns' hunks, runs the hooks, and leaves what was staged", async () => {
  const it = await story({ a: FILE, staged: '0\n' });
  await it.turn(sow(2, BEANS));
  await it.turn(sow(12, PEAS), 'echo new > b');
  it.you(`${sow(22, KALE)}; echo 1 > staged; git add staged`);
  put(it.root, { '.git/hooks/commit-msg': '#!/bin/sh\necho hooked >> "$1"\n' });
  chmodSync(join(it.root, '.git/hooks/commit-msg'), 0o755);
  const before = it.disk();

  const made = await it.json('commit', '--turns', '2', '-m', 'Peas');
  expect(made).toEqual({ commit: it.you('git rev-parse HEAD').trim(), files: ['a', 'b'] });
  expect([it.you('git show HEAD:a'), it.you('git log -1 --format=%B').trim()]).toEqual([
    sown({ 12: PEAS }),
    'Peas\nhooked',
  ]);
  expect([it.disk(), it.you('git status --short')]).toEqual([before, ' M a\nM  staged\n']);

  await it.json('commit', '-m', 'The rest');
  expect(it.you('git show HEAD:a')).toBe(sown({ 2: BEANS, 12: PEAS }));
  expect(await it.run('commit', '-m', 'Again')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nothing to commit'),
  });
});

test('changes of a turn after Current are not called committed', async () => {
  const it = await story({ a: FILE });
  await it.turn();
  await it.turn(sow(2, BEANS));
  await it.json('branch', '1');
  expect(await it.run('commit', '-m', 'Beans')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('those of turn 2'),
  });
});

test('a turn keeps its lines and its commit after a rename of its file was reverted', async () => {
  const it = await story({ a: FILE });
  const first = await it.turn(sow(2, BEANS));
  await it.turn('mv a b');
  const third = await it.turn(`echo "${PEAS}" >> b`);
  await it.json('revert', '2');
  const blamed = await it.cli.json('blame', 'a');
  expect([blamed[1].turnId, blamed[30].turnId]).toEqual([first.turnId, third.turnId]);
  it.you('git commit -qam Both');
  expect(await turnsByCommit(it.cli, 'HEAD~1..')).toEqual([['Both', [1, 3]]]);
});

test('a new file is credited to its turn after another has renamed it', async () => {
  const it = await story({ a: FILE });
  await it.turn(`echo "${PEAS}" > b`);
  await it.turn('mv b c');
  it.you('git add -A; git commit -qm Peas');
  expect(await turnsByCommit(it.cli, 'HEAD~1..')).toEqual([['Peas', [1]]]);
});

test('a turn that builds on an uncommitted edit, or a hook that refuses, changes nothing', async () => {
  const it = await story({ a: FILE });
  it.you(sow(2, 'mine'));
  await it.turn('sed -i s/mine/ours/ a');
  await it.turn('echo new > b');
  const state = () => it.you('git rev-parse HEAD; git status --short; git ls-files -s');
  const before = state();
  expect(await it.run('commit', '--turns', '1', '-m', 'x')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('a: their lines build on'),
  });
  put(it.root, { '.git/hooks/pre-commit': '#!/bin/sh\necho not today >&2; exit 1\n' });
  chmodSync(join(it.root, '.git/hooks/pre-commit'), 0o755);
  expect(await it.run('commit', '--turns', '2', '-m', 'x')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/hooks refused:\s+not today/),
  });
  expect(state()).toBe(before);
});

test("log names turns through a squash, and none for the user's own commit or a reverted turn", async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  it.you('git commit -qam beans');
  await it.turn(sow(12, PEAS));
  await it.turn(sow(17, 'let the brambles take over the whole bed'));
  await it.json('revert', '3');
  it.you(`git commit -qam peas; ${sow(22, KALE)}; git commit -qam kale`);
  expect(await turnsByCommit(it.cli, 'HEAD~3..')).toEqual([
    ['kale', []],
    ['peas', [2]],
    ['beans', [1]],
  ]);
  it.you('git reset -q --soft HEAD~3; git commit -qm all');
  expect(await turnsByCommit(it.cli, '-n', '1')).toEqual([['all', [1, 2]]]);
});

test("a description has git's files, what was dropped, the checks, and no secret", async () => {
  const it = await story({ a: FILE, '.gitignore': '.env\n', 'test.sh': 'true\n' });
  it.you('git checkout -qb feature; echo API_TOKEN=q8Zr2LmX0vB7nK4tWy > .env');
  it.you(`echo 'DB_PASSWORD=Kq7x&Zw9Vb2' >> .env`);
  await it.turn(sow(2, BEANS), 'echo scratch > notes', 'sh test.sh', {
    text: 'Done with q8Zr2LmX0vB7nK4tWy.',
  });
  await it.turn(sow(12, PEAS));
  await it.json('revert', '2');
  it.you('git commit -qam "Sow beans Kq7x&Zw9Vb2"');
  const { stdout } = await it.cli.run('describe');
  expect(stdout).toMatch(
    /Sow beans[^]*1 file changed, \+1 −1[^]*Asked of agents[^]*Tried and dropped[^]*reverted[^]*`sh test.sh` ran[^]*Done with «masked/,
  );
  expect(stdout).not.toMatch(/notes|q8Zr2|Zw9Vb2/);
});

test('a description counts a renamed file once, with only the lines that changed', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS), 'mv a b');
  it.you('git add -A; git commit -qm moved');
  const { stdout } = await it.cli.run('describe');
  expect(stdout).toContain('1 file changed, +1 −1\n\n- `a` → `b` +1 −1');
});

test('a turn is not named for a commit that replaced the same line with something else', async () => {
  const it = await story({ a: `${KALE}\n` });
  await it.turn('echo "dig the compost into every bed" > a');
  it.you('echo "water all of the seedlings daily" > a; git commit -qam mine');
  expect(await turnsByCommit(it.cli, '-n', '1')).toEqual([['mine', []]]);
});

test('a turn is named for the lines that it wrote in a merge', async () => {
  const it = await story({ a: FILE });
  const pull = it.colleague(sow(2, KALE));
  it.you(`${sow(2, PEAS)}; git commit -qam peas`);
  await it.turn(pull, `sed -i '/^<<<</,/^>>>>/c ${BEANS}' a; git commit -qam both`);
  expect(await turnsByCommit(it.cli, '-n', '1')).toEqual([['both', [1]]]);
});

test('a hook that changes what is committed is named', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  await it.turn(sow(20, PEAS));
  it.you(`printf '#!/bin/sh\\ngit add a\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`);
  const { stdout, stderr } = await it.run('commit', '--turns', '2', '-m', 'peas');
  expect(stdout + stderr).toMatch(/hook changed a\b/);
});

test('a description in a second worktree masks the values of the first one’s secret files', async () => {
  const it = await story({ a: FILE, '.gitignore': '.env\n' });
  it.you('echo DB_PASSWORD=bluewhalepancake > .env; git checkout -qb f');
  await it.turn(sow(2, BEANS), { text: 'Connected with bluewhalepancake.' });
  const other = join(scratchFolder(), 'other');
  it.you(`git commit -qam beans; git checkout -q main; git worktree add -q ${other} f`);
  const cli = await openShell({ COPPICE_HOME: it.cli.env.COPPICE_HOME }, other);
  expect((await cli.run('describe')).stdout).toContain('Connected with «masked');
});

test('a project that has moved is still listed, searched, blamed and restored', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  const moved = join(scratchFolder(), 'moved');
  renameSync(it.root, moved);
  const cli = await openShell({ COPPICE_HOME: it.cli.env.COPPICE_HOME }, moved);
  expect(await cli.json('status')).toMatchObject([{ id: it.id }]);
  expect(await cli.json('search', 'beans', 'project:.')).toMatchObject([{ sessionId: it.id }]);
  expect((await cli.json('blame', 'a'))[1]).toMatchObject({ sessionId: it.id, turn: 1 });
  await cli.json('restore', 'last', '--at', '0');
  expect(git(moved, 'status', '--short')).toBe('');
});

test('a teammate who imports a container gets blame, and can go on', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, BEANS));
  it.you('git commit -qam beans');
  const [clone, out] = [scratchFolder(), join(scratchFolder(), 'session.json')];
  git(clone, 'clone', '-q', it.root, '.');
  await it.json('export', '--to', 'coppice', '--out', out);
  const teammate = await openShell({}, clone);
  await teammate.json('import', out);
  expect((await teammate.json('blame', 'a'))[1]).toMatchObject({ sessionId: it.id });
  await teammate.json('ask', it.id, 'again', '--with', 'scripted', '--endpoint', it.model.baseUrl);
  await teammate.json('revert', it.id, '1');
  expect([git(clone, 'diff', '--name-only'), it.you('git status --short')]).toEqual(['a\n', '']);
});
