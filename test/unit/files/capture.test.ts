import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { StoredBlobs } from '../../../src/store/blobs';
import { Home } from '../../../src/store/home';
import { LIMITS } from '../../../src/tree/limits';
import { Recorder } from '../../../src/workspace/snapshot/recorder';
import { stateAfter, stateBefore, UNKNOWN } from '../../../src/tree/file-change';
import { TICK_MS } from '../../../src/workspace/snapshot/compare';
import { SnapshotContents } from '../../../src/workspace/snapshot/contents';
import { scratchFolder } from '../../support/sessions';
import { git, put, repository, snapshot } from './project';

const AS_USER =
  'git() { command git -c user.name=T -c user.email=t@example.com -c protocol.file.allow=always "$@"; };';
const sh = (cwd, script) => execSync(`${AS_USER} set -e; ${script}`, { cwd, stdio: 'pipe' });
const plain = (root, files) => (put(root, files), root);

/** What is not git's doing, unless `withGit`. By path, both sides in the words of `snapshot`, or the cause of one that is unknown. */
async function during(root, work, home = new Home(scratchFolder()), withGit = false) {
  const recorder = new Recorder(home, root);
  // The kernel stamps files by a clock that may run behind by a tick.
  await setTimeout(TICK_MS + 5);
  const { snapshot: base, time } = await recorder.take();
  await (typeof work === 'string' ? sh(root, work) : work());
  const shown = async ({ content, cause, mode }) => {
    if (content === null || content === UNKNOWN) return content && `? ${cause}`;
    const text = (await new StoredBlobs(home).find(content)).toString('latin1');
    return { link: '-> ', executable: '+x ', file: '' }[mode] + text;
  };
  const seen = await recorder.take({ base, since: time, turnBegan: time, commands: String(work) });
  const contents = new SnapshotContents(recorder.root, new StoredBlobs(home));
  const changes = {};
  for (const change of withGit ? await contents.changesBetween(base, seen.snapshot) : seen.changes)
    changes[change.path] = [await shown(stateBefore(change)), await shown(stateAfter(change))];
  return changes;
}

describe.each([
  ['a repository', repository],
  ['a folder with no git', plain],
])('in %s', (_, make) => {
  test('edits, renames, deletions, modes, links and binary files are all seen', async () => {
    const root = make(scratchFolder(), {
      a: 'a\n',
      b: 'b\n',
      c: 'c\n',
      'run me': 'r\n',
      'd/bin': '\0\x01',
      same: 's',
    });
    const script = `echo A > a; mv b 'é *'; rm c; chmod +x 'run me'; printf '\\0\\377' > d/bin; ln -s a l; touch same`;
    expect(await during(root, script)).toEqual({
      a: ['a\n', 'A\n'],
      b: ['b\n', null],
      'é *': [null, 'b\n'],
      c: ['c\n', null],
      'run me': ['r\n', '+x r\n'],
      'd/bin': ['\0\x01', '\0\xff'],
      l: [null, '-> a'],
    });
  });

  test('ignored files stay out, also when the turn changes what is ignored', async () => {
    const root = make(scratchFolder(), { '.gitignore': '.env\nout/\n', '.env': 'secret', 'out/x': 'x' });
    put(root, { notes: 'n' });
    const home = new Home(scratchFolder());
    await during(root, 'echo y > out/y', home);
    for (const blob of readdirSync(home.blobs))
      expect(readFileSync(home.blob(blob), 'utf8')).not.toBe('secret');
    expect(Object.keys(await during(root, 'echo notes > .gitignore'))).toEqual(['.gitignore']);
  });

  test('a file over the limit is named, and only when it changes', async () => {
    const root = make(scratchFolder(), { big: 'small' });
    const grow = (by) => () => truncateSync(join(root, 'big'), LIMITS.attachmentBytes + by);
    const over = expect.stringMatching(/^\? .*limit of 20 MB.*not recorded/);
    expect(await during(root, grow(1))).toEqual({ big: ['small', over] });
    expect(await during(root, 'true')).toEqual({});
    expect(await during(root, grow(2))).toEqual({ big: [over, over] });
  });

  test('nothing is read through a link', async () => {
    const [root, outside] = [
      make(scratchFolder(), { 'd/key': 'mine' }),
      plain(scratchFolder(), { key: 'secret' }),
    ];
    expect(await during(root, `rm -r d; ln -s ${outside} d`)).toEqual({
      d: [null, `-> ${outside}`],
      'd/key': ['mine', null],
    });
  });

  test("Coppice's own store stays out", async () => {
    const root = make(scratchFolder(), { a: 'a' });
    put(root, { dirty: 'd' });
    expect(await during(root, 'echo >> a', new Home(join(root, 'store')))).toEqual({ a: ['a', 'a\n'] });
  });

  test('whatever is done, the record is the difference between the two disks', async () => {
    const name = fc.constantFrom('a', 'b', 'd/c', 'd/e', 'n');
    const command = fc.oneof(
      fc.tuple(name, fc.nat(2)).map(([path, n]) => `mkdir -p d; rm -f ${path}; echo ${n} > ${path}`),
      fc
        .tuple(fc.constantFrom('rm', 'chmod +x', 'ln -sf nowhere', 'git rm --cached', 'git add'), name)
        .map((it) => it.join(' ')),
      fc.tuple(name, name).map(([from, to]) => `mv ${from} ${to}`),
      fc.constantFrom(
        'git init',
        'git add -A; git commit -m x',
        'git stash -u',
        'git stash pop',
        'git reset --hard HEAD~',
        'git reset HEAD~',
      ),
    );
    const script = fc
      .array(command, { maxLength: 6 })
      .map((all) => `set +e; ${all.map((it) => `${it};`).join('')} true`);
    const property = fc.asyncProperty(script, script, async (byHand, byAgent) => {
      const root = make(scratchFolder(), { a: 'a\n', b: 'b\n', 'd/c': 'c\n' });
      sh(root, byHand);
      const before = snapshot(root);
      const changes = await during(root, byAgent, undefined, true);
      const after = snapshot(root);
      const differing = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
      expect(changes).toEqual(
        Object.fromEntries(differing.map((it) => [it, [before[it] ?? null, after[it] ?? null]])),
      );
    });
    await fc.assert(property, { numRuns: 20 });
  });
});

test('only what differs is stored, and nothing in .git changes', async () => {
  const root = repository(scratchFolder(), { a: 'a', b: 'b', c: 'c' });
  sh(root, 'echo s > b; git stash; touch c');
  const home = new Home(scratchFolder());
  const before = snapshot(join(root, '.git'));
  await during(root, 'echo A > a', home);
  expect(readdirSync(home.blobs)).toHaveLength(2);
  expect(snapshot(join(root, '.git'))).toEqual(before);
});

test('a workspace in a subfolder sees only itself', async () => {
  const root = repository(scratchFolder(), { top: 't', 'app/a': 'a', 'app/b': 'b' });
  const script = 'echo >> ../top; echo >> a; git commit -am x; echo >> b; echo n > n';
  expect(await during(join(root, 'app'), script)).toEqual({
    a: ['a', 'a\n'],
    b: ['b', 'b\n'],
    n: [null, 'n\n'],
  });
});

test.each(['work/\n', '*\n'])(
  'a folder that a repository around it ignores by %j is recorded as one with no git',
  async (rule) => {
    const root = repository(scratchFolder(), { '.gitignore': rule, 'work/in/a': 'a' });
    for (const [folder, path] of [
      ['work', 'in/a'],
      ['work/in', 'a'],
    ])
      expect(Object.keys(await during(join(root, folder), `echo >> ${path}`))).toEqual([path]);
  },
);

test('a clean file comes back with the line ends and filters that it had on disk', async () => {
  const attributes = '*.bat eol=crlf\n*.txt text=auto\n*.up filter=up\n';
  const root = repository(scratchFolder(), {});
  git(root, 'config', 'filter.up.smudge', 'tr a-z A-Z');
  git(root, 'config', 'filter.up.clean', 'tr A-Z a-z');
  const files = { 'a.bat': 'a\r\n', 'lf.bat': 'b\n', 'crlf.txt': 'c\r\n', 'd.up': 'D\n' };
  repository(root, { '.gitattributes': attributes, ...files, 'staged.txt': 'e\r\n' });
  const changes = await during(
    root,
    `rm ${Object.keys(files).join(' ')}; printf 'E\\r\\n' > staged.txt; git add staged.txt`,
  );
  expect(changes).toEqual({
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, [text, null]])),
    'staged.txt': ['e\r\n', 'E\r\n'],
  });
});

test('where git ignores modes, an edit keeps the one on disk', async () => {
  const root = repository(scratchFolder(), { a: 'a' });
  sh(root, 'git config core.fileMode false; chmod +x a');
  expect(await during(root, 'echo >> a')).toEqual({ a: ['+x a', '+x a\n'] });
});

test('submodules and repositories inside are recorded file by file', async () => {
  const root = repository(scratchFolder(), { a: 'a' });
  sh(root, `git submodule add ${repository(scratchFolder(), { s: '1\n' })} lib; git commit -m lib`);
  expect(await during(root, 'echo 2 > lib/s')).toEqual({ 'lib/s': ['1\n', '2\n'] });
  expect(await during(root, 'git -C lib checkout s')).toEqual({ 'lib/s': ['2\n', '1\n'] });
  const committing = 'echo 3 > lib/s; git -C lib commit -am x; git commit -am x';
  expect(await during(root, committing)).toEqual({ 'lib/s': ['1\n', '3\n'] });

  repository(join(root, 'inner'), { i: 'i' });
  expect(await during(root, 'echo >> inner/i')).toEqual({ 'inner/i': ['i', 'i\n'] });
  sh(root, 'git -C inner commit -am x');
  expect((await during(root, 'rm -rf inner')).inner[0]).toMatch(/^\? .*is gone/);
});

test('a file that a sparse checkout lacks is not taken for deleted', async () => {
  const root = repository(scratchFolder(), { 'in/a': '1\n', 'out/b': '1\n' });
  sh(root, 'echo 2 | tee in/a > out/b; git commit -am x; git sparse-checkout set in');
  expect(await during(root, 'git checkout HEAD~; echo 3 >> in/a')).toEqual({ 'in/a': ['1\n', '1\n3\n'] });
});

test('a committed file over the limit is named, and those after it are whole', async () => {
  const root = repository(scratchFolder(), { a: Buffer.alloc(LIMITS.attachmentBytes + 1), b: 'b' });
  expect(await during(root, 'rm a b')).toEqual({ a: [expect.stringMatching(/limit/), null], b: ['b', null] });
});

test('a repository is still recorded when there is no git program', async () => {
  const root = repository(scratchFolder(), { a: 'a' });
  vi.stubEnv('PATH', scratchFolder());
  const changes = await during(root, () => put(root, { a: 'b' })).finally(() => vi.unstubAllEnvs());
  expect(changes).toEqual({ a: ['a', 'b'] });
});

test('a whole home folder is refused', () => {
  expect(() => new Recorder(new Home(), homedir())).toThrow('a whole home folder is never recorded');
});
