// What the user and git do between and inside turns is theirs, and no action loses it.
import { expect, test } from 'vitest';
import { create } from './project';
import { numbered, story } from './story';

const bisect = async (it, check: string) =>
  JSON.parse((await it.run('bisect', '--check', check, '--json')).stdout);

test('bisect passes over a fault that the user mended', async () => {
  const it = await story({ a: 'good\n', b: 'good\n' });
  await it.turn('echo bad > a');
  it.you('echo mended > a');
  await it.turn('touch harmless');
  await it.turn('echo bad > b');
  expect(await bisect(it, '! grep -q bad a b')).toMatchObject({ number: 3, cause: 'turn' });
  expect((await it.run('cat', 'a', '--at', '2')).stdout).toBe('mended\n');
});

test.each([
  ['user', 'your edit', () => 'echo bad > a'],
  ['git', 'Pulled 1 commit', (it) => it.colleague('echo bad > a')],
])('bisect names a fault that came between turns, from the %s', async (cause, words, command) => {
  const it = await story({ a: 'good\n' });
  await it.turn('touch one');
  it.you(command(it));
  await it.turn('touch two');
  await it.turn('echo "# comment" >> a');
  const found = await bisect(it, '! grep -q bad a');
  expect(found).toMatchObject({ turnId: null, cause });
  expect(found.message).toContain('after turn 1');
  expect(found.message.toLowerCase()).toContain(words.toLowerCase());
});

test.each([
  ['mine', 'user'],
  ['theirs', 'others'],
])('bisect tells the user’s edit from another session’s in one gap and file: %s', async (word, cause) => {
  const it = await story({ a: numbered(9) });
  const { id } = await it.turn('touch one');
  it.id = 'new';
  await it.turn('sed -i "1c theirs" a');
  it.you('sed -i "9c mine" a');
  it.id = id;
  await it.turn('touch two');
  expect(await bisect(it, `! grep -q ${word} a`)).toMatchObject({ cause });
});

test('bisect works with a test that the session wrote on the way', async () => {
  const it = await story({ code: 'good\n' });
  await it.turn('touch one');
  await it.turn('echo "grep -q good code" > test.sh');
  await it.turn('touch three');
  await it.turn('echo bad > code');
  await it.turn('touch five');
  expect(await bisect(it, 'sh test.sh')).toMatchObject({ number: 4 });
});

test('an attempt after an earlier turn has the user’s edits, and nothing of later turns', async () => {
  const it = await story({ a: 'first\n', b: 'first\n' });
  await it.turn('echo one > a');
  await it.turn('echo two > a');
  it.you('echo mine > b; echo mine > new');
  const { check } = await it.attempt([], '--at', '1', '--check', 'cat *');
  expect(check.output).toBe('one\nmine\nmine\n');
});

test('Keep merges with an edit elsewhere in the same file', async () => {
  const it = await story({ a: numbered(30) });
  const { turnId } = await it.attempt('sed -i "5s/$/ won/" a');
  it.you('sed -i "25s/$/ mine/" a');
  expect((await it.json('keep', turnId)).files).toEqual([{ path: 'a', result: 'restored' }]);
  expect(it.disk().a).toBe(numbered(30).replace('line 5\n', 'line 5 won\n').replace('25\n', '25 mine\n'));
});

test.each([
  ['won', 'turn', 'true'],
  ['mine', 'user', 'true'],
  ['won', 'turn', 'mv a b'],
])('bisect tells a kept attempt from an edit made before Keep: %s, %s, %s', async (word, cause, rename) => {
  const it = await story({ a: numbered(30) });
  const { turnId } = await it.attempt('sed -i "5s/$/ won/" a');
  it.you(`sed -i "25s/$/ mine/" a; ${rename}`);
  await it.json('keep', turnId);
  await it.turn('touch next');
  expect(await bisect(it, `! grep -q ${word} *`)).toMatchObject({ cause });
});

test('a restore gives back the folder that a turn’s stash overwrote without saving it', async () => {
  const it = await story({ a: 'first\n' });
  await it.turn();
  it.you(it.colleague('echo theirs > pulled'));
  it.you('rm pulled; mkdir pulled; echo mine > pulled/in');
  const before = it.disk();
  await it.turn('echo second > a; git stash');
  expect(it.disk()).toEqual({ a: 'first\n', pulled: 'theirs\n' });
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual(before);
});

test.each([
  ['deleted', () => 'rm junk'],
  ['pulled away', (it) => (it.you('git add -A; git commit -qm junk'), it.colleague('rm junk'))],
])('what the user has %s is in no copy, and Keep does not bring it back', async (_, command) => {
  const it = await story({ a: 'old\n' });
  await it.turn('echo junk > junk');
  it.you(command(it));
  const { turnId } = await it.attempt('ls > a');
  expect((await it.json('keep', turnId)).files).toEqual([{ path: 'a', result: 'restored' }]);
  expect(it.disk()).toEqual({ a: 'a\n' });
});

test('Keep does not bring back a deleted file under the name that the attempt gave it', async () => {
  const it = await story({ a: numbered(5) });
  const { turnId } = await it.attempt('mv a b');
  it.you('rm a');
  expect((await it.run('keep', turnId)).stdout).toContain('b (a conflict with your deletion of a)');
  expect(it.disk()).toEqual({});
});

test('the user’s line follows a file back through two renames', async () => {
  const it = await story({ a: numbered(5) });
  await it.turn();
  await it.turn('mv a b');
  it.you('echo mine >> b');
  await it.turn('mv b c');
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: `${numbered(5)}mine\n` });
});

test('a permission that the user set between two restores stays', async () => {
  const it = await story({ a: 'first\n' });
  await it.turn();
  await it.turn('echo second > a');
  await it.json('restore', '--at', '1');
  it.you('chmod +x a');
  await it.json('restore', '--at', '2');
  await it.json('restore', '--at', '2');
  expect(it.disk()).toEqual({ a: '+x second\n' });
});

test('a fork takes a rename back with the user’s line', async () => {
  const it = await story({ a: numbered(5) });
  await it.turn();
  it.you('echo mine >> a');
  await it.turn('mv a b');
  ({ id: it.id } = await it.json('fork'));
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: `${numbered(5)}mine\n` });
});

test('a file that a turn moved aside stays while its old name has a conflict', async () => {
  const it = await story({ a: numbered(5) });
  await it.turn();
  await it.turn('mv a old; echo new > a');
  it.you('echo mine > a');
  expect((await it.run('restore', '--at', '1')).status).toBe(1);
  expect(it.disk()).toEqual({ a: 'mine\n', old: numbered(5) });
});

test('a rename is taken back with the lines that the user added before and after it', async () => {
  const it = await story({ e1: numbered(9) });
  await it.turn('true');
  it.you('echo before >> e1');
  await it.turn('mv e1 e2');
  it.you('sed -i "1i after" e2');
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ e1: `after\n${numbered(9)}before\n` });
});

test.each([
  ['mv .env settings', 'settings'],
  ['mv app service', 'service/local.db'],
])('an ignored file that `%s` brings into sight survives, and is never stored', async (command, path) => {
  const it = await story({ '.gitignore': '.env\napp/local.db\n', 'app/main': 'code\n' });
  it.you('echo KEY=private-1 > .env; echo private-2 > app/local.db');
  const { [path === 'settings' ? '.env' : 'app/local.db']: text } = it.disk();
  await it.turn(command);
  expect((await it.run('diff')).stdout).not.toContain('private');
  await it.run('restore', '--at', '0');
  expect(Object.values(it.disk())).toContain(text);
  expect(it.isStored('private-')).toBe(false);
});

test('a worktree that a turn adds is no change of its own', async () => {
  const it = await story({ a: 'a\n' });
  expect((await it.turn('git worktree add -q .claude/worktrees/x')).files).toEqual([]);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: 'a\n', '.claude/worktrees/x/a': 'a\n' });
});

test('an edit that was hidden from git stays when a turn uncovers it', async () => {
  const it = await story({ a: 'a\n' });
  it.you('git update-index --skip-worktree a; echo mine > a');
  await it.turn('git update-index --no-skip-worktree a');
  await it.run('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: 'mine\n' });
});

test.each([
  ['pull', (pull) => pull],
  ['merge', (pull) => `${pull.replace(/pull.*edit/, 'fetch -q')}; git merge -q FETCH_HEAD`],
  ['checkout', (pull) => `${pull.replace(/pull.*edit/, 'fetch -q')}:theirs; git checkout -q theirs`],
])('what a turn’s git %s brings stays, and is no turn’s', async (_, command) => {
  const it = await story({ a: numbered(9), own: 'old\n' });
  const pull = it.colleague('echo theirs >> a; echo theirs > b');
  expect((await it.turn(`${command(pull)}; echo new > own`)).files).toEqual(['own']);
  for (const file of ['a', 'b']) expect((await it.cli.json('blame', file)).at(-1).turnId).toBe(null);
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ a: `${numbered(9)}theirs\n`, b: 'theirs\n', own: 'old\n' });
});

test('work of another git branch is not written onto this one unasked', async () => {
  const it = await story({ a: 'a\n' });
  it.you('git checkout -qb feature');
  await it.turn('echo one > a');
  await it.turn('echo two > a; git commit -qam two');
  it.you('git checkout -q main');
  const { status, stdout, stderr } = await it.run('restore', '--at', '1');
  expect([status, it.disk()]).toEqual([1, { a: 'a\n' }]);
  expect(stdout + stderr).toContain('git branch feature');
  await it.json('restore', '--at', '1', '--force');
  expect(it.disk()).toEqual({ a: 'one\n' });
});

test.each([
  ['renamed', 'git branch -m better'],
  ['merged and deleted', 'git checkout -q main; git merge -q feature; git branch -qd feature'],
])('work whose git branch was %s is restored where it is now', async (_, command) => {
  const it = await story({ a: 'a\n' });
  it.you('git checkout -qb feature');
  await it.turn('echo one > a');
  await it.turn('echo two > a; git commit -qam two');
  it.you(command);
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: 'one\n' });
  await it.json('restore', '--at', '2');
  expect(it.disk()).toEqual({ a: 'two\n' });
});

test('Keep brings an edit inside a submodule', async () => {
  const [it, library] = [await story({ a: 'a\n' }), await story({ lib: 'old\n' })];
  it.you(`git -c protocol.file.allow=always submodule -q add ${library.root} sub; git commit -qm sub`);
  const { turnId } = await it.attempt('echo new > sub/lib');
  expect((await it.json('keep', turnId)).files).toEqual([{ path: 'sub/lib', result: 'restored' }]);
  expect(it.disk()['sub/lib']).toBe('new\n');
});

test('Keep says what became of an ignored file that the attempt created', async () => {
  const it = await story({ '.gitignore': '*.local\n' });
  const { turnId } = await it.attempt([create('settings.local', 'x\n'), create('a', 'a\n')]);
  const { files } = JSON.parse((await it.run('keep', turnId, '--json')).stdout);
  const { result } = files.find(({ path }) => path === 'settings.local');
  expect(result === 'created').toBe('settings.local' in it.disk());
  expect(it.disk().a).toBe('a\n');
});

test('a conflict can be written with markers', async () => {
  const it = await story({ a: numbered(3) });
  await it.turn('sed -i "2s/$/ turn/" a');
  it.you('sed -i "2s/$/ mine/" a');
  await it.run('restore', '--at', '0', '--markers');
  expect(it.disk().a).toBe(
    'line 1\n<<<<<<< yours\nline 2 turn mine\n=======\nline 2\n>>>>>>> incoming\nline 3\n',
  );
});

test('a line that was reverted after a rename stays out at the start', async () => {
  const it = await story({ a: numbered(20) });
  await it.turn('sed -i "3a beans" a');
  it.you('git commit -qam Beans; git mv a z; git commit -qm Rename');
  await it.json('revert', '1');
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ z: numbered(20) });
});

test('what a turn changes beside its subfolder is named, and an earlier edit there is not', async () => {
  const it = await story({ 'p/a': 'a\n', 'q/b': 'b\n', 'q/c': 'c\n' }, { folder: 'p' });
  it.you('echo mine >> q/c');
  await it.turn('echo more >> ../q/b');
  for (const command of [['diff'], ['restore', '--at', '0'], ['revert', '1']]) {
    const { stdout, stderr } = await it.run(...command);
    expect(stdout + stderr).toContain('there were some in ../q/b.');
  }
});

test('bisect passes over a turn that was reverted, and names what breaks the check now', async () => {
  const it = await story({ a: numbered(20), b: '' });
  for (const edit of ['3c beans', '6c BUG', '9c peas']) await it.turn(`sed -i "${edit}" a`);
  await it.json('revert', '2');
  it.you('echo BUG > b');
  await it.turn('sed -i "12c kale" a');
  expect((await it.run('bisect', '--check', '! grep -q BUG a b')).stdout).toMatch(/with your edit .*\(b\)/);
});

test('a revert says which file no longer had its change', async () => {
  const it = await story({ a: numbered(3), b: numbered(3) });
  await it.turn('sed -i "2a debug" a b');
  it.you('tail -n 3 a > c && sed -i "2,$ d" a');
  expect((await it.run('revert', '1')).stdout).toContain('Changed: b. Its changes were no longer in a.');
});
