import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { authorsOfLines, turnsThatChanged } from '../../../src/features/blame/blame';
import { StoredBlobs } from '../../../src/store/blobs';
import {
  entry,
  HEADER,
  lines,
  prompt,
  scratchFolder,
  scratchStore,
  writeJournal,
} from '../../support/sessions';
import { openShell } from '../cli/shell';
import { Codex } from '../files/transcripts';
import { claudeWrites } from '../search/transcripts';
import { writes } from './edits';

const text = (...names: string[]) => names.map((name) => `${name}();\n`).join('');

/** A real repository, in which each turn and commit comes a minute after the last. */
function project({ workspace = scratchFolder(), hasGit = true } = {}) {
  const store = scratchStore();
  let now = Date.UTC(2026, 0, 1);
  const git = (...args: string[]) => {
    const date = new Date((now += 60_000)).toISOString();
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
      cwd: workspace,
      env,
      stdio: 'ignore',
    });
  };
  const commit = () => (git('add', '-A'), git('commit', '-m', 'work'));
  const read = (path: string) =>
    existsSync(join(workspace, path)) ? readFileSync(join(workspace, path)) : null;
  const byHand = (files: Record<string, string | null>) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(workspace, path)), { recursive: true });
      if (content === null) rmSync(join(workspace, path));
      else writeFileSync(join(workspace, path), content);
    }
  };
  /** Each is a session of its own. */
  const turn = async (name: string, files: Record<string, string | null>, { isKept = true } = {}) => {
    const put = (bytes) => (bytes === null ? null : new StoredBlobs(store.home).put(Buffer.from(bytes)));
    const changes = [];
    for (const [path, after] of Object.entries(files))
      changes.push({ path, before: await put(read(path)), after: await put(after) });
    if (isKept) byHand(files);
    const journal = lines(
      { ...HEADER, id: name, workspace },
      { ...prompt(name, null), time: (now += 60_000) },
      entry('tool_result', 'result', name, { changes, body: { text: '' } }),
      ...(isKept ? [] : [entry('move', 'back', 'result', { to: null, reason: 'rewind' })]),
    );
    writeJournal(store, journal, name);
  };
  const turns = (path: string, isTrusted = true) =>
    turnsThatChanged(store, join(workspace, path), undefined, { isTrusted });
  const owners = async (path: string, isTrusted = true) => {
    const { authors, problems } = await turns(path, isTrusted);
    expect(problems).toEqual([]);
    return (await authorsOfLines(String(read(path)), authors)).map((it) => it?.prompt ?? '-').join(' ');
  };
  if (hasGit) git('init');
  return { store, workspace, git, commit, byHand, turn, turns, owners };
}

test('a file keeps its turns through renames that are staged or committed, and back to its first name', async () => {
  const { git, commit, byHand, turn, turns, owners, workspace } = project();
  git('config', 'log.follow', 'true');
  await turn('first', { 'a.ts': text('one', 'two', 'three') });
  expect(await owners('a.ts')).toBe('first first first');
  commit();
  await turn('second', { 'a.ts': text('one', 'two', 'three', 'four') });
  mkdirSync(join(workspace, 'lib'));
  git('mv', 'a.ts', 'lib/[b] é.ts');
  const index = readFileSync(join(workspace, '.git/index'));
  expect(await owners('lib/[b] é.ts')).toBe('first first first second');
  expect(readFileSync(join(workspace, '.git/index'))).toEqual(index);

  await turn('third', { 'lib/[b] é.ts': text('one', 'two', 'three', 'four', 'five') });
  commit();
  git('mv', 'lib/[b] é.ts', 'c.ts');
  byHand({ 'c.ts': text('mine', 'one', 'two', 'three', 'four', 'five') });
  commit();
  expect(await owners('c.ts')).toBe('- first first first second third');
  git('mv', 'c.ts', 'a.ts');
  expect(await owners('a.ts')).toBe('- first first first second third');
  expect((await turns('a.ts')).authors.map((it) => it.prompt)).toEqual(['third', 'second', 'first']);
});

test('git is not asked where the folder is not trusted, and its failure is told', async () => {
  const { git, commit, byHand, turn, turns, owners } = project();
  await turn('first', { 'a.ts': text('one') });
  commit();
  git('mv', 'a.ts', 'b.ts');
  await turn('second', { 'b.ts': text('one', 'two') });
  byHand({ '.git/config': '[broken' });
  expect(await owners('b.ts', false)).toBe('- second');
  expect(await turns('b.ts')).toMatchObject({
    authors: [{ prompt: 'second' }],
    problems: [expect.stringMatching(/^The renames in .* could not be read: git failed/)],
  });
});

test.each(['staged', 'committed before', 'committed after'])(
  'a new file under the old name is another file (%s)',
  async (when) => {
    const { git, commit, byHand, turn, owners } = project();
    await turn('old', { 'a.ts': text('one', 'two') });
    byHand({ 'a.ts': text('one', 'two', 'mine') });
    commit();
    git('mv', 'a.ts', 'b.ts');
    if (when === 'committed before') commit();
    await turn('new', { 'a.ts': text('mine', 'other') });
    if (when === 'committed after') git('commit', '-m', 'only the rename');
    byHand({ 'a.ts': text('one', 'two', 'mine', 'other') });
    expect(await owners('b.ts')).toBe('old old -');
    expect(await owners('a.ts')).toBe('- - new new');
  },
);

test('so is one that the user made, and a turn then edited', async () => {
  const { git, commit, byHand, turn, owners } = project();
  byHand({ 'a.ts': text('one', 'two') });
  commit();
  git('mv', 'a.ts', 'b.ts');
  byHand({ 'a.ts': text('other') });
  await turn('new', { 'a.ts': text('other', 'one', 'two') });
  expect(await owners('b.ts')).toBe('- -');
  expect(await owners('a.ts')).toBe('- new new');
});

test('a copy, and a file that had either name earlier, give no turns; a file that is put back keeps its own', async () => {
  const { git, commit, byHand, turn, owners } = project();
  const same = text('one', 'two');
  await turn('early', { 'a.ts': same, 'b.ts': same, 'back.ts': same });
  commit();
  byHand({ 'copy.ts': same });
  commit();
  byHand({ 'a.ts': null, 'b.ts': null, 'back.ts': null });
  commit();
  byHand({ 'a.ts': same, 'back.ts': same });
  commit();
  git('mv', 'a.ts', 'b.ts');
  commit();
  expect(await owners('copy.ts')).toBe('- -');
  expect(await owners('b.ts')).toBe('- -');
  expect(await owners('back.ts')).toBe('early early');
});

test('a turn that renames several files gets only what it changed in them, without git', async () => {
  const { byHand, turn, turns, owners } = project({ hasGit: false });
  await turn('first', { 'a.ts': text('one', 'two', 'three'), 'x.ts': text('ten') });
  byHand({ 'm.ts': text('mine', 'too') });
  await turn('mover', {
    ...{ 'a.ts': null, 'lib/b.ts': text('one', 'two', 'three', 'four') },
    ...{ 'm.ts': null, 'n.ts': text('mine', 'too', 'more') },
    ...{ 'x.ts': text('forward'), 'y.ts': text('ten') },
  });
  expect(await owners('lib/b.ts')).toBe('first first first mover');
  expect(await owners('n.ts')).toBe('- - mover');
  expect(await owners('y.ts')).toBe('first');
  expect(await owners('x.ts')).toBe('mover');
  expect((await turns('y.ts')).authors.map((it) => it.prompt)).toEqual(['mover', 'first']);

  await turn('again', { 'lib/b.ts': null, 'c.ts': text('one', 'two', 'three', 'four') });
  await turn('new', { 'a.ts': text('one', 'two') });
  expect(await owners('c.ts')).toBe('first first first mover');
});

test('a file that only shares a line with one that went has not been renamed', async () => {
  const { turn, owners } = project({ hasGit: false });
  await turn('first', { 'a.ts': text('setUp', 'one', 'two') });
  await turn('second', { 'a.ts': null, 'b.ts': text('setUp', 'three', 'four') });
  expect(await owners('b.ts')).toBe('- second second');
});

test('a rename that was not kept, or was undone, takes nothing from the file', async () => {
  const { byHand, turn, owners } = project({ hasGit: false });
  await turn('first', { 'a.ts': text('one') });
  await turn('attempt', { 'a.ts': null, 'b.ts': text('one') }, { isKept: false });
  await turn('undone', { 'a.ts': null, 'c.ts': text('one') });
  byHand({ 'a.ts': text('one'), 'b.ts': text('other'), 'c.ts': null });
  expect(await owners('a.ts')).toBe('first');
});

test('the renames of git and of turns are followed in a row', async () => {
  const { git, commit, turn, owners } = project();
  await turn('first', { 'a.ts': text('one', 'two') });
  commit();
  git('mv', 'a.ts', 'b.ts');
  await turn('mover', { 'b.ts': null, 'c.ts': text('one', 'two', 'three') });
  expect(await owners('c.ts')).toBe('first first mover');
  commit();
  git('mv', 'c.ts', 'd.ts');
  expect(await owners('d.ts')).toBe('first first mover');
});

test.each([
  [true, 'first first - mover'],
  [false, 'first first - -'],
])('a move by Codex is followed, whether its content is known (%s) or not', async (hasEvents, expected) => {
  const { store, workspace, byHand, turn, owners } = project({ hasGit: false });
  await turn('first', { 'a.ts': text('one', 'two') });
  byHand({ 'a.ts': text('one', 'two', 'mine', 'old') });
  const codex = Object.assign(new Codex(workspace, store), { hasEvents });
  codex.prompt('mover');
  codex.edit('a.ts', 'old', 'changed', { to: 'b.ts' });
  codex.reply();
  await codex.import();
  expect(await owners('b.ts')).toBe(expected);
});

test.each(['committed', 'never committed', 'no git'])(
  'a plain mv is followed, with later edits (%s)',
  async (kind) => {
    const { workspace, commit, byHand, turn, turns, owners } = project({ hasGit: kind !== 'no git' });
    await turn('first', { 'a.ts': text('one', 'two', 'three'), 'other.ts': text('ten', 'one') });
    if (kind === 'committed') commit();
    await turn('second', { 'a.ts': text('one', 'two', 'three', 'four') });
    byHand({ 'copy.ts': text('one', 'two', 'three', 'four'), 'lib/keep': '', 'other.ts': null });
    expect(await owners('copy.ts')).toBe('- - - -');

    renameSync(join(workspace, 'a.ts'), join(workspace, 'lib/b.ts'));
    expect(await owners('lib/b.ts')).toBe('first first first second');
    byHand({ 'lib/b.ts': text('mine', 'one', 'three', 'four'), 'new.ts': text('one', 'five', 'six') });
    await turn('third', { 'lib/b.ts': text('mine', 'one', 'three', 'four', 'five') });
    expect(await owners('lib/b.ts')).toBe('- first first second third');
    expect((await turns('lib/b.ts')).authors.map((it) => it.prompt)).toEqual(['third', 'second', 'first']);
    expect(await owners('new.ts')).toBe('- - -');
  },
);

test('a plain mv leads on to what git knows, and of two like files only the one of that name is followed', async () => {
  const { git, commit, byHand, turn, owners } = project();
  const same = text('one', 'two');
  await turn('first', { 'z.ts': same });
  commit();
  git('mv', 'z.ts', 'a.ts');
  commit();
  await turn('twin', { 'twin.ts': same });
  byHand({ 'a.ts': null, 'twin.ts': null, 'lib/a.ts': same, 'either.ts': same });
  expect(await owners('lib/a.ts')).toBe('first first');
  expect(await owners('either.ts')).toBe('- -');
});

test('the command line follows a rename', async () => {
  const { home, folder, json } = await openShell();
  const { git, commit, byHand } = project({ workspace: folder });
  const records = writes('w', null, 1, 'Add take', join(folder, 'a.ts'), text('take'));
  claudeWrites(
    home,
    folder,
    '11111111-2222-4333-8444-555555555555',
    records.map((it) => ({ ...it, timestamp: '2025-01-01T00:00:00Z' })),
  );
  byHand({ 'a.ts': text('take') });
  commit();
  git('mv', 'a.ts', 'b.ts');
  expect(await json('blame', 'b.ts')).toMatchObject([{ line: 1, prompt: 'Add take' }]);
});
