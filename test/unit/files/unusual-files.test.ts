// Permissions, links, odd names and git's filters: a restore gives back the bytes that were on disk.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { put } from './project';
import { story } from './story';

const listing = (it) =>
  it.you(
    "find . -path ./.git -prune -o -printf '%p %y %m %l\\n' | sort; grep -rD skip --exclude-dir=.git . | sort",
  );

test.each([
  ['a private file and folder are deleted', 'chmod 600 key; chmod 700 lib', 'rm -r key lib'],
  ['a folder becomes a link', '', 'rm -r lib; ln -s v2 lib'],
  ['a link becomes a folder', 'rm -r lib; ln -s v2 lib', 'rm lib; mkdir lib; echo new > lib/main'],
  ['a file becomes an empty folder', '', 'rm key; mkdir key'],
  ['a name changes only its letter case', '', 'mv key Key; mv lib Lib'],
  ['a name has 244 bytes', `echo old > ${'n'.repeat(244)}`, 'echo new > nn*'],
  ['a name is in Latin-1', `echo old > "$(printf 'caf\\351')"`, 'for f in caf*; do echo new > "$f"; done'],
  [
    'a name ends like a temporary one',
    'echo other > key.coppice-tmp',
    'echo 1 > key; echo 2 > key.coppice-tmp',
  ],
])('restore and Undo are exact when %s', async (_, before, command) => {
  const it = await story({ key: 'key\n', 'lib/main': 'one\n', 'v2/main': 'two\n' });
  it.you(before || 'true');
  const first = listing(it);
  await it.turn(command);
  await it.json('restore', '--at', '0');
  expect(listing(it)).toBe(first);
  await it.json('restore', '--undo');
  await it.json('restore', '--at', '0');
  expect(listing(it)).toBe(first);
});

test.each([
  [
    'a clean filter',
    `git config filter.strip.clean "sed /output/d"; echo "a filter=strip" > .gitattributes`,
    'code\\noutput\\n',
  ],
  ['autocrlf', 'git config core.autocrlf true', 'code\\r\\n'],
])('with %s, a turn that edits and commits has the bytes of the disk', async (_, setUp, text) => {
  const it = await story();
  it.you(`${setUp}; printf '${text}' > a; git add -A; git commit -qm a`);
  const before = it.disk().a;
  await it.turn(`printf 'more ${text}' >> a; git commit -qam more`);
  expect((await it.run('cat', 'a')).stdout).toBe(it.disk().a);
  const first = await it.run('cat', 'a', '--at', '0');
  if (first.status === 0) expect(first.stdout).toBe(before);
  else
    expect([setUp, first.stderr]).toEqual([
      expect.stringContaining('filter'),
      expect.stringContaining('filter'),
    ]);
});

test.each([
  ['keeps its key in .git', 'test -f .git/key && cat'],
  ['is missing', 'no-such-program'],
])('an attempt runs on the folder’s files where a required filter %s', async (_, smudge) => {
  const it = await story({ a: 'plain\n', '.gitattributes': 'a filter=crypt\n' });
  it.you(`touch .git/key; git config filter.crypt.smudge '${smudge}'; git config filter.crypt.clean cat`);
  it.you('git config filter.crypt.required true');
  const { turnId, status } = await it.attempt('cp a b');
  expect(status).toBe('done');
  await it.json('keep', turnId);
  expect(it.disk().b).toBe('plain\n');
});

test('where git refuses the repository, that is said, and its ignore rules hold in a subfolder', async () => {
  const files = { '.gitignore': '.env\n', 'app/a': 'a\n' };
  const it = await story(files, { folder: 'app', env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
  it.you('echo KEY=private-1 > app/.env');
  const { stdout, stderr } = await it.startTurn('echo b > a; echo KEY=private-$((1+1)) > .env').ended;
  expect(JSON.parse(stdout).files).toEqual(['a']);
  expect(stderr).toContain('dubious ownership');
  expect([it.isStored('private-1'), it.isStored('private-2')]).toEqual([false, false]);
});

test('an empty .git folder above is no repository', async () => {
  const above = scratchFolder();
  mkdirSync(join(above, '.git'));
  put(above, { 'plain/a': 'a\n' });
  const { run } = await openShell({}, join(above, 'plain'));
  expect(await run('blame', 'a', '--json')).toMatchObject({ status: 0, stderr: '' });
});

test('a git in the workspace is never the one that runs', async () => {
  const it = await story({ a: 'a\n' }, { env: { PATH: `.:${process.env.PATH}` } });
  const ran = join(scratchFolder(), 'ran');
  it.you(`printf '#!/bin/sh\\ntouch ${ran}\\n' > git; chmod +x git`);
  expect((await it.turn('echo b > a')).files).toEqual(['a']);
  expect(existsSync(ran)).toBe(false);
});
