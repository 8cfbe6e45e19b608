// The real agents work with no hook. What their transcripts give is held against the files that were on disk.
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import { hashOf } from '../../src/store/blobs';
import { contentIn } from '../../src/store/packed';
import { git, put, repository, snapshot } from '../unit/files/project';
import { startMachine } from './machine';

const FILES = {
  '.gitignore': '.env\n',
  lf: 'a\nb\n\tc\n',
  crlf: 'a\r\nb\r\n',
  bare: '\uFEFFa\nb',
  gone: '-- a\r\n\tb',
  large: `a\nb\n${'\tline\n'.repeat(3000)}`,
};
const CLAUDE = ['claude', '--allowedTools=Read,Edit,Write,Bash,Agent', '--permission-mode', 'acceptEdits'];

let machine;
beforeEach(async () => {
  machine = await startMachine();
  repository(machine.workspace, FILES);
  put(machine.home, { '.claude/settings.json': '{ "bashEditDiffEnabled": true }' });
  return machine.stop;
});

const calls = (all) =>
  `Call ${JSON.stringify(all.map((it) => (typeof it === 'string' ? ['Bash', { command: it }] : it)))}`;

/** Each turn is a list of commands. Gives the disk at each turn from 0 on, and what was derived for each call. */
async function work(...turns) {
  const disks = [snapshot(machine.workspace)];
  let session;
  for (const turn of turns) {
    await machine.ask([...CLAUDE, ...(session ? ['--resume', session.id] : [])], calls(turn));
    session ??= (await machine.sessions()).at(-1);
    disks.push(snapshot(machine.workspace));
  }
  return { ...(await synced()), disks };
}

async function synced() {
  await machine.coppice('sync');
  const [{ id }] = await machine.coppice('list');
  // A kept session gets its journal when something is done in it.
  await machine.coppice('import', (await machine.sessions()).at(-1).path);
  await machine.coppice('diff', id);
  const journal = await text(contentIn(join(machine.home, `.coppice/sessions/${id}.jsonl`)));
  const entries = journal
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const derived = entries
    .filter(({ type }) => type === 'tool_result')
    .map(({ id }) => entries.findLast(({ targetId }) => targetId === id) ?? { changes: [] });
  return { id, derived };
}

// The first command of a process has its hunks from git, and the later ones have Claude Code's own.
test.each([[[]], [['echo x >> first']]])('shell edits are derived to the byte, after %j', async (start) => {
  const { id, disks, derived } = await work(
    [...start, "sed -i s/b/B/ lf crlf bare large; printf 'x\\r\\n\\ty' > new"],
    [...start, 'rm gone; mv lf moved; touch empty', 'echo more >> crlf; sed -i s/a/A/ large new'],
  );
  expect(derived.flatMap(({ changes }) => changes).filter((it) => it.isGuess || it.cause)).toEqual([]);
  expect(derived.filter(({ isComplete }) => isComplete)).toHaveLength(3 + 2 * start.length);
  for (const turn of [0, 2, 1, 0, 2]) {
    await machine.coppice('restore', id, '--at', String(turn));
    expect(snapshot(machine.workspace), `at turn ${turn}`).toEqual(disks[turn]);
  }
});

test('what is only named is unknown, and what is not told is not complete', async () => {
  put(machine.workspace, { '.env': 'secret\n' });
  const task = { description: 'Edit', prompt: calls(['echo x >> lf']), run_in_background: false };
  const { derived, disks } = await work([
    "printf '\\0\\377' > binary; rm large",
    'mv .env shown',
    'touch $(seq 201)',
    'echo x >> crlf; exit 3',
    ['Agent', { ...task, subagent_type: 'general-purpose' }],
  ]);
  expect(disks[1]).toMatchObject({ crlf: `${FILES.crlf}x\n`, lf: `${FILES.lf}x\n` });
  expect(derived.map(({ isComplete }) => isComplete)).toEqual([true, true, undefined, undefined, undefined]);
  expect(derived.map(({ changes }) => changes.length)).toEqual([2, 1, 200, 0, 0]);
  expect([...derived[0].changes, ...derived[1].changes]).toMatchObject([
    { path: 'binary', before: null, after: 'unknown' },
    { path: 'large', before: 'unknown', after: null },
    { path: 'shown', before: 'unknown' },
  ]);
});

test("what git brings in is no turn's change, even through a script", async () => {
  const { workspace, home } = machine;
  for (const branch of ['one', 'two']) {
    git(workspace, 'checkout', '-qB', branch);
    repository(workspace, { [branch]: 'theirs\n' });
  }
  git(workspace, 'checkout', '-qb', 'mine', 'HEAD~2');
  put(home, { 'update.sh': 'git merge -q two' });
  const { derived, disks } = await work(['git merge -q one', 'sh ~/update.sh'], ['sed -i s/a/A/ lf']);
  expect(disks[1]).toMatchObject({ one: 'theirs\n', two: 'theirs\n' });
  expect(derived.map(({ changes, isComplete }) => [changes.map(({ path }) => path), isComplete])).toEqual([
    [[], undefined],
    [[], undefined],
    [['lf'], true],
  ]);
});

const patch = "apply_patch <<'E'\n*** Begin Patch\n*** Update File: large\n@@\n-\tb\n+\tB\n*** End Patch\nE";
test.each([
  [
    CLAUDE,
    (file_path) => [
      ['Read', { file_path, limit: 5 }],
      ['Edit', { file_path, old_string: '\tb', new_string: '\tB' }],
    ],
  ],
  [CLAUDE, () => ['sed -i s/b/B/ large']],
  [['codex', '--sandbox', 'workspace-write'], () => [['exec_command', { cmd: patch }]]],
  [['pi'], (path) => [['edit', { path, edits: [{ oldText: '\tb', newText: '\tB' }] }]]],
])('an edit is found in a file whose lines have shifted since: %j', async (program, edit) => {
  const text = (line) => `a\n\t${line}\n${'\tline\n'.repeat(3000)}`;
  put(machine.workspace, { large: text('b') });
  await machine.ask(program, calls(edit(join(machine.workspace, 'large'))));
  expect(snapshot(machine.workspace).large).toBe(text('B'));
  put(machine.workspace, { large: `mine\n${text('B')}` });
  const [before, after] = ['b', 'B'].map((line) => hashOf(Buffer.from(`mine\n${text(line)}`)));
  const changes = (await synced()).derived.flatMap(({ changes }) => changes);
  expect(changes).toEqual([{ path: 'large', before, after, isGuess: true }]);
});
