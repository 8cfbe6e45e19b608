import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { authorsOfLines, turnsThatChanged } from '../../../src/features/blame/blame';
import { importFile } from '../../../src/ingest/import/import';
import { StoredBlobs } from '../../../src/store/blobs';
import {
  entry,
  fork,
  HEADER,
  lines,
  openJournal,
  prompt,
  scratchFolder,
  scratchStore,
} from '../../support/sessions';
import { openShell } from '../cli/shell';
import { writeFixture } from '../formats/fixtures';
import { claudeWrites } from '../search/transcripts';
import { edits, writes } from './edits';

const [FIRST, SECOND] = ['1', '2'].map((digit) => `${digit.repeat(8)}-2222-4333-8444-555555555555`);
const WRITTEN = 'export function take() {\n  refill();\n  return spend(1);\n}\n';

function project() {
  const [store, home, workspace] = [scratchStore(), scratchFolder(), scratchFolder()];
  const file = join(workspace, 'limit.ts');
  const turns = async (path = file) =>
    (await turnsThatChanged(store, path, { home, workspace, env: {} })).authors;
  const prompts = async (text: string, path = file) => {
    writeFileSync(path, text);
    return (await authorsOfLines(text, await turns(path))).map((author) => author?.prompt);
  };
  return { store, home, workspace, file, turns, prompts };
}

test('lines are traced through sessions that were never imported, and through the user’s edits', async () => {
  const { store, home, workspace, file, turns, prompts } = project();
  const first = claudeWrites(home, workspace, FIRST, writes('w', null, 1, 'write', file, WRITTEN));
  claudeWrites(
    home,
    workspace,
    SECOND,
    edits('e', null, 2, 'edit', file, 'return spend(1);', 'return spend(cost);'),
  );
  const now = `// mine\n${WRITTEN.replace('spend(1)', 'spend(cost)')}\nif (mine) {\n}\n`;
  const expected = [undefined, 'write', 'write', 'edit', 'write', undefined, undefined, undefined];
  expect(await prompts(now)).toEqual(expected);
  expect(await store.home.sessionIds()).toEqual([]);

  // The same when it is kept, when it then grows, and when its transcript is gone.
  const [{ id }] = await importFile(store, first);
  const journal = readFileSync(store.home.journal(id));
  expect(await prompts(now)).toEqual(expected);
  claudeWrites(home, workspace, FIRST, edits('g', 'w', 3, 'grow', file, '// mine', '// theirs now', now));
  expect((await prompts(now.replace('mine', 'theirs now')))[0]).toBe('grow');
  expect((await turns()).map(({ prompt }) => prompt)).toEqual(['grow', 'edit', 'write']);
  rmSync(first);
  expect(await prompts(now)).toEqual(expected);
  expect(await turns()).toHaveLength(3);
  expect(readFileSync(store.home.journal(id)).subarray(0, journal.length)).toEqual(journal);
});

test('the branch that was kept gets a line that two wrote, and a fork does not count twice', async () => {
  const { store, workspace, turns, prompts } = project();
  const put = (text: string) => new StoredBlobs(store.home).put(Buffer.from(text));
  const attempt = async (name: string, time: number) => [
    { ...prompt(name, null), time },
    entry('tool_result', `${name}-result`, name, {
      changes: [{ path: 'limit.ts', before: null, after: await put(`shared();\n${name}();\n`) }],
      body: { text: '' },
    }),
  ];
  const back = entry('move', 'm', null, { to: 'kept-result', reason: 'branch' });
  const journal = lines(
    { ...HEADER, workspace },
    ...(await attempt('kept', 1)),
    ...(await attempt('later', 2)),
    back,
  );
  await fork(store, await openJournal(journal, store));
  expect(await prompts('shared();\nkept();\nlater();\n')).toEqual(['kept', 'kept', 'later']);
  expect(await turns()).toMatchObject([
    { prompt: 'later', isAbandoned: true },
    { prompt: 'kept', sessionId: HEADER.id },
  ]);
});

test('work in a git worktree counts, and a file of the same name in another folder does not', async () => {
  const { home, workspace, prompts } = project();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
      cwd: workspace,
      stdio: 'ignore',
    });
  const [worktree, below, other] = [join(scratchFolder(), 'tree'), join(workspace, 'pkg'), scratchFolder()];
  git('init');
  git('commit', '--allow-empty', '-m', 'start');
  git('worktree', 'add', worktree);
  mkdirSync(below);
  for (const [index, [name, folder]] of Object.entries({ worktree, below, other }).entries()) {
    const records = writes('w', null, index + 1, name, join(folder, 'limit.ts'), 'take();\n');
    claudeWrites(home, folder, FIRST.replace('1', `${index + 3}`), records);
  }
  expect(await prompts('take();\n')).toEqual(['worktree']);
  expect(await prompts('take();\n', join(below, 'limit.ts'))).toEqual(['below']);
});

test('a kept session counts if all it did was create the file, with Copilot CLI’s tool', async () => {
  const { store, workspace, file, prompts } = project();
  const create = { toolCallId: 'c', name: 'create', arguments: { path: file, file_text: 'take();\n' } };
  const log = lines(
    { type: 'session.start', data: { sessionId: 's1', context: { cwd: workspace } } },
    { type: 'user.message', data: { content: 'write' } },
    { type: 'assistant.message', data: { toolRequests: [create] } },
    {
      type: 'tool.execution_complete',
      data: { toolCallId: 'c', result: { content: `Created file ${file}` } },
    },
  );
  await importFile(store, writeFixture(log));
  expect(await prompts('take();\nmine();\n')).toEqual(['write', undefined]);
});

test('an imported session is shared with the lines that it changed', async () => {
  const { home, folder, run, json } = await openShell();
  const records = writes('w', null, 1, 'Add take', join(folder, 'limit.ts'), WRITTEN);
  const [{ id }] = await json('import', claudeWrites(home, folder, FIRST, records));
  expect((await run('export', id, '--to', 'markdown', '--out', '-')).stdout).toContain(
    '`limit.ts` added +4 −0',
  );
});

test('the command line names each line’s turn, and says why a file has no lines', async () => {
  const { home, folder, run, json } = await openShell();
  claudeWrites(home, folder, FIRST, writes('w', null, 1, 'Add take', join(folder, 'limit.ts'), 'take();\n'));
  writeFileSync(join(folder, 'limit.ts'), '\uFEFFtake();\r\nmine();\r\n');
  const [written, mine] = await json('blame', 'limit.ts');
  expect(written).toMatchObject({
    line: 1,
    source: 'claude-code',
    prompt: 'Add take',
    turnId: expect.any(String),
  });
  expect(mine).toEqual({ line: 2, sessionId: null, turnId: null });
  const name = `${written.sessionId} turn 1`;
  expect((await run('blame', 'limit.ts')).stdout.split('\n').map((line) => line.trim())).toEqual([
    `${name}  1  take();`,
    '2  mine();',
    '',
    expect.stringMatching(/ 2026-03-0\d {2}claude-code {2}Add take$/),
    '',
  ]);
  expect(await json('blame', 'limit.ts', '--turns')).toMatchObject([{ turnId: written.turnId }]);
  expect(await run('blame', 'gone.ts')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no such file'),
  });
});
