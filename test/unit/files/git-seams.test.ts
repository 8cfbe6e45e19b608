// Ignore rules, submodules and merges that come into play between a turn and its restore.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { repository, shell, snapshot } from './project';
import { numbered, story } from './story';

test.each([
  ['untracked', {}, ['echo db > .gitignore', 'echo clobbered > db']],
  ['committed', { db: 'mine\n' }, ['echo db > .gitignore; git rm -q --cached db', 'echo clobbered > db']],
])('an %s file that a turn has git ignore, and then overwrites, is restored', async (_, files, commands) => {
  const it = await story(files);
  it.you('echo mine > db');
  await it.turn(...commands);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ db: 'mine\n' });
});

test('a file that has become ignored is no longer recorded, nor given out as it once was', async () => {
  const it = await story();
  await it.turn('echo first > out');
  it.you('echo out > .gitignore; echo medlar > out');
  await it.turn('touch other');
  const { status, stderr } = await it.run('cat', 'out', '--at', '2');
  expect([status, stderr, it.isStored('medlar')]).toEqual([
    1,
    expect.stringContaining('git ignores it'),
    false,
  ]);
});

test('a file that was deleted and ignored before a turn stays out when the turn makes it anew', async () => {
  const it = await story({ db: 'old\n' });
  it.you('git rm -q db; echo db > .gitignore');
  await it.turn('echo raldem | rev > db');
  expect(it.isStored('medlar')).toBe(false);
});

test('a line that the user deleted stays out, though that left the file as it is committed', async () => {
  const it = await story({ a: numbered(8) });
  it.you('sed -i "4a DEBUG" a');
  await it.turn('sed -i "1c beans" a');
  await it.json('restore', '--at', '0');
  it.you('sed -i /DEBUG/d a');
  await it.json('restore', '--at', '1');
  expect(it.disk().a).toBe(numbered(8).replace('line 1', 'beans'));
});

test('a submodule that a turn moved is named, and none of it is written', async () => {
  const [it, inner] = [await story(), scratchFolder()];
  repository(inner, { s: 's\n', t: 't\n' });
  it.you(
    `git -c protocol.file.allow=always submodule -q add ${inner} sub; git commit -qm sub; echo mine >> sub/s`,
  );
  await it.turn('git mv sub vendor; echo more >> vendor/t');
  const before = it.disk();
  const { status, stdout, stderr } = await it.run('restore', '--at', '0');
  expect([status, stdout + stderr, it.disk()]).toEqual([
    1,
    expect.stringMatching(/moved to vendor[^]*vendor\/t/),
    before,
  ]);
});

test.each([
  ['true', {}],
  ['echo mine >> inner/i', { 'inner/i': 'i\nmine\n' }],
])(
  'a repository that a turn deleted is named, and what was recorded of it comes back: %s',
  async (edit, back) => {
    const it = await story({ a: 'a\n' });
    repository(join(it.root, 'inner'), { i: 'i\n', j: 'j\n' });
    it.you(edit);
    await it.turn('rm -rf inner');
    const { status, stdout } = await it.run('restore', '--at', '0');
    expect([status, stdout, it.disk()]).toEqual([
      1,
      expect.stringMatching(/unknown +inner: the repository that held it is gone/),
      { a: 'a\n', ...back },
    ]);
  },
);

test('a revert does not bring back the markers of a conflict that a turn resolved', async () => {
  const it = await story({ a: numbered(4) });
  const pull = it.colleague('sed -i "2c kale" a');
  await it.turn('sed -i "2c beans" a; git commit -qam beans');
  await it.turn(pull, 'sed -i "/^[<=>]/d" a; git commit -qam both');
  const before = it.disk();
  const { status, stdout, stderr } = await it.run('revert', '2');
  expect([status, stdout + stderr, it.disk()]).toEqual([1, expect.stringContaining('markers'), before]);
});

test('a revert takes out a turn’s other work, and keeps how it resolved a conflict', async () => {
  const it = await story({ a: numbered(12), b: numbered(2) });
  const pull = it.colleague('sed -i "1i kale" a b');
  await it.turn('sed -i "1i beans" a b; git commit -qam beans');
  await it.turn(pull, 'sed -i -e "/^[<=>]/d" -e "s/line 9/two/" a b; touch c; git commit -qam both');
  await it.turn('echo three >> a');
  await it.json('revert', '2');
  expect(it.disk()).toEqual({ a: `beans\nkale\n${numbered(12)}three\n`, b: `beans\nkale\n${numbered(2)}` });
  await it.json('pick', '2');
  expect(it.you('sed -n 11p a; ls')).toBe('two\na\nb\nc\n');
});

test.each([
  ['in one command', ['sed -i -e "/^[<=>]/d" -e "s/line 9/two/" a']],
  ['bit by bit', ['sed -i "/^[<=]/d" a', 'sed -i "s/line 9/two/" a', 'sed -i "/^>/d" a']],
])('a conflict of a pull that a turn resolved %s stays resolved', async (_, commands) => {
  const it = await story({ a: numbered(12) });
  const pull = it.colleague('sed -i "1i kale" a');
  await it.turn('sed -i "1i beans" a; git commit -qam beans');
  await it.turn(pull, ...commands, 'git commit -qam both');
  await it.turn('echo three >> a');
  const latest = it.disk();
  await it.json('restore', '--at', '1');
  expect(it.disk().a).toBe(`beans\nkale\n${numbered(12)}`);
  await it.json('restore', '--at', '0');
  expect(it.disk().a).toBe(`kale\n${numbered(12)}`);
  await it.json('restore', '--at', '3');
  expect(it.disk()).toEqual(latest);
});

test('a function that a turn put back after taking the other side of a conflict is not that turn’s', async () => {
  const block = (name: string) => `function ${name}(x) {\n  if (!x) {\n    return null;\n  }\n}\n\n`;
  const it = await story({ a: block('first') });
  const add = (name: string) => `printf '${block(name)}' >> a`;
  const pull = it.colleague(add('theirs'));
  await it.turn(`${add('mine')}; git commit -qam mine`);
  await it.turn(`${pull}; git checkout --theirs a; ${add('mine')}; git commit -qam both; touch two`);
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: block('first') + block('theirs') + block('mine') });
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: block('first') + block('theirs') });
});

const WORK = 'echo mine > b; git add b; git commit -qm b';

test.each([
  ['quietly', `git checkout -qb f; ${WORK}; git checkout -q main`, 'git branch -qD f'],
  [
    'with its worktree',
    `git worktree add -qb f w; cd w; ${WORK}; cd ..; git worktree remove w`,
    'git branch -D f',
  ],
])('what a command squashes from a branch that it then deletes %s is git’s', async (_, work, deletion) => {
  const it = await story({ a: 'a\n' });
  it.you(work);
  await it.turn(`git merge --squash f && git commit -qm f && ${deletion}; touch own`);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: 'a\n', b: 'mine\n' });
});

test('what `git cherry-pick -n` brings is git’s', async () => {
  const it = await story({ a: numbered(12) });
  it.you('git checkout -qb o; sed -i "2c kale" a; git commit -qam 1; sed -i "9c leek" a; git commit -qam 2');
  it.you('git checkout -q main');
  await it.turn('git cherry-pick -n o; touch own');
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: numbered(12).replace('line 9', 'leek') });
});

const KEEP_BOTH = "sed -i '/^[<=>]\\{7\\}/d' a";
const CONTINUE = 'git add -A; GIT_EDITOR=true git rebase --continue';
const rebasing = (pull: string) => pull.replace('--no-rebase --no-edit', '--rebase');

test.each([
  ['a merge', 'git commit -qam mine', (pull) => `${pull}; ${KEEP_BOTH}; git commit -qam merged`],
  ['a rebase', 'git commit -qam mine', (pull) => `${rebasing(pull)}; ${KEEP_BOTH}; ${CONTINUE}`],
  ['a stash', 'true', (pull) => `git stash; ${pull}; git stash pop; ${KEEP_BOTH}; git reset; git stash drop`],
])(
  'the user’s line stays theirs when one command meets a conflict in %s and resolves it',
  async (_, before, command) => {
    const it = await story({ a: numbered(5) });
    const pull = it.colleague('echo theirs >> a');
    it.you(`echo mine >> a; ${before}`);
    await it.turn(`${command(pull)}; sed -i '1s/$/ by the turn/' a`);
    const resolved = it.disk().a;
    expect(resolved.split('\n').slice(5).sort()).toEqual(['', 'mine', 'theirs']);
    await it.json('restore', '--at', '0');
    expect(it.disk().a).toBe(resolved.replace(' by the turn', ''));
  },
);

test.each([
  ['between two turns', false],
  ['across a turn', true],
])('bisect names the user’s slip in resolving a rebase %s', async (_, hasTurnInside) => {
  const it = await story({ a: numbered(5) });
  await it.turn('touch one');
  const pull = it.colleague('sed -i "2c theirs" a');
  it.you(`sed -i "2c mine" a; git commit -qam mine; ${rebasing(pull)} || true`);
  if (hasTurnInside) await it.turn('cat a');
  it.you(`${KEEP_BOTH}; sed -i s/theirs/slip/ a; ${CONTINUE}`);
  await it.turn('touch two');
  const { stdout } = await it.run('bisect', '--check', '! grep -q slip a', '--json');
  expect(JSON.parse(stdout).cause).toBe('user');
});

test('Keep adds a file to its folder under the name that the user has given that', async () => {
  const it = await story({ 'src/a': numbered(5) });
  const { turnId } = await it.attempt('echo won >> src/a; echo new > src/b');
  // A commit's date does not tell whether it came before the attempt.
  it.you('git mv src lib; GIT_COMMITTER_DATE=2020-01-01T00:00:00 git commit -qm moved');
  await it.json('keep', turnId);
  expect(it.disk()).toEqual({ 'lib/a': `${numbered(5)}won\n`, 'lib/b': 'new\n' });
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ 'lib/a': numbered(5) });
});

test('a cherry-pick that one command resolves is git’s', async () => {
  const it = await story({ a: numbered(9) });
  it.you('git checkout -qb other; sed -i -e "2c theirs" -e "9c clean" a; git commit -qam other');
  it.you('git checkout -q main; sed -i "2c mine" a; git commit -qam mine');
  await it.turn(
    `git cherry-pick other; ${KEEP_BOTH}; git add -A; GIT_EDITOR=true git cherry-pick --continue`,
  );
  const resolved = it.disk();
  expect(resolved.a).toMatch(/mine\ntheirs\n[^]*clean/);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual(resolved);
});

test.each([
  ['restore', '--at', '1'],
  ['revert', '2'],
])('%s brings back the edits that a turn threw away, and they stay the user’s', async (...command) => {
  const it = await story({ a: numbered(5), b: numbered(5) });
  await it.turn('sed -i "1c turn" a');
  it.you('echo mine >> a; echo mine >> b');
  const edited = it.disk();
  await it.turn('git checkout -- .');
  await it.json(...command);
  expect(it.disk()).toEqual(edited);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: edited.b, b: edited.b });
});

test('an empty file of the user’s is not taken for a turn’s that they deleted', async () => {
  const it = await story({ a: 'first\n' });
  await it.turn('mkdir cache; touch cache/init; echo second > a');
  it.you('rm -r cache; mkdir billing; touch billing/init');
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: 'first\n', 'billing/init': '' });
});

test('`last` is the session of this worktree, and a command on another one names its folder', async () => {
  const [it, other] = [await story({ a: 'a\n' }), scratchFolder()];
  it.you(`git worktree add -q -b other ${other}`);
  await it.turn('echo main > a');
  const there = await openShell({ COPPICE_HOME: it.cli.env.COPPICE_HOME }, other);
  it.model.steps = [shell('echo other > a')];
  const { id } = await there.json(
    'ask',
    'new',
    'go',
    '--with',
    'scripted',
    '--endpoint',
    it.model.baseUrl,
    '--yes',
  );

  const own = await it.cli.run('restore', 'last', '--at', '0');
  expect([own.stderr, it.disk().a, snapshot(other).a]).toEqual(['', 'a\n', 'other\n']);
  const { stderr } = await it.cli.run('restore', id, '--at', '0');
  expect([stderr, snapshot(other).a]).toEqual([`This session works in ${other}.\n`, 'a\n']);
});

test.each(['mv a b; git stash -q', 'rm a; git stash -q'])(
  'your edit comes back after a turn’s `%s`',
  async (command) => {
    const it = await story({ a: numbered(5) });
    it.you('echo mine >> a');
    const before = it.disk();
    await it.turn(command);
    await it.json('restore', '--at', '0');
    expect(it.disk()).toEqual(before);
  },
);
