// The command line as a real process.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { shellCommand } from '../../../src/cli/output';
import { scratchEnvironment } from '../../support/scratch-home';
import {
  beginRun,
  entry,
  HEADER,
  lines,
  openSession,
  prompt,
  reply,
  said,
  scratchStore,
  writeJournal,
} from '../../support/sessions';
import { bundle } from '../store/processes';

let script: string;
beforeAll(async () => void (script = await bundle(join(import.meta.dirname, '../../../src/cli/main.ts'))));

/** Two branches after the first turn; the leaf is on the second. */
const TREE = [
  prompt('a1', null, 'Plant'),
  reply('a2', 'a1', 'Where?'),
  prompt('b1', 'a2', 'North'),
  reply('b2', 'b1', 'Cold'),
  entry('label', 'l', 'b2', { targetId: 'b1', label: 'shady' }),
  prompt('c1', 'a2', 'South'),
  reply('c2', 'c1', 'Warm'),
];

function shell(entries: (object | string)[] | null = TREE) {
  const store = scratchStore();
  const folder = dirname(store.home.root);
  if (entries) writeJournal(store, lines(HEADER, ...entries));
  const options = { cwd: folder, env: { ...scratchEnvironment(folder), COPPICE_HOME: store.home.root } };
  const run = (...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], {
      ...options,
      encoding: 'utf8',
    });
    return { status, stdout, stderr };
  };
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = run(...args, '--json');
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const journal = () => readFileSync(store.home.journal('sample'), 'utf8');
  return { store, folder, options, run, json, journal };
}

test('list', () => {
  const empty = shell(null);
  expect(empty.run('list')).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^No sessions yet/),
  });
  expect(existsSync(empty.store.home.root)).toBe(false);

  const { store, run, json } = shell();
  writeJournal(store, lines(HEADER, entry('archive', 'x', null, { archived: true })), 'old');
  expect(json('list')).toMatchObject([
    { id: 'sample', title: 'Plant', turns: 3, spawnDepth: 0, archived: false },
  ]);
  expect(run('list', '--all').stdout.split('\n').sort()).toEqual([
    '',
    expect.stringMatching(/^old +19[-\d :]+ idle {2}0 turns {2}Untitled session {2}\(archived\)$/),
    expect.stringMatching(/^sample +19[-\d :]+ idle {2}3 turns {2}Plant$/),
  ]);
});

test('show', () => {
  const { run, json } = shell([...TREE, 'garbled']);
  const warning = 'Line 9: it is garbled, and is passed over.';
  expect(json('show', 'sam')).toMatchObject({
    id: 'sample',
    leafId: 'c2',
    spawnDepth: 0,
    forkedFrom: null,
    warnings: [warning],
    turns: [
      { id: 'a1', parentId: null, preview: 'Plant', onPath: true },
      { id: 'b1', parentId: 'a1', preview: 'North', onPath: false },
      { id: 'c1', parentId: 'a1', preview: 'South', onPath: true },
    ],
  });
  expect(run('show', 'sample')).toEqual({
    status: 0,
    stdout: lines(
      'sample  Plant (3 turns)',
      '● 1  a1  Plant',
      '├─○ 2  b1  North  [shady]',
      '● 2  c1  South  ← leaf',
    ),
    stderr: lines(warning),
  });
});

test('context', async () => {
  const { store, run, json } = shell();
  expect(run('context', 'sample', '--at', '1').stdout).toBe('[user]\nPlant\n\n[assistant]\nWhere?\n');

  const session = await openSession(store, 'sample');
  const turn = beginRun(session, null);
  await turn.prompt('Look', [
    { name: 'a', mime: 'image/png', blob: await session.blobs.put(Buffer.from('png')) },
  ]);
  await turn.reply('model', { toolCalls: [{ id: 'call', name: 'read', arguments: '{}' }] });
  await turn.result({ text: 'Soil', callId: 'call' });
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,cG5n' } };
  expect(json('context', 'sample')).toEqual([
    { role: 'user', content: [{ type: 'text', text: 'Look' }, image] },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'call', type: 'function', function: { name: 'read', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'call', content: 'Soil' },
  ]);
});

test('branch and rewind', async () => {
  const { store, run, json } = shell();
  expect(json('branch', 'sample', 'shady')).toEqual({ id: 'sample', leafId: 'b2' });
  expect(await store.using('sample', said)).toEqual(['Plant', 'Where?', 'North', 'Cold']);
  expect(run('rewind', 'sample', '--by', '1')).toEqual({
    status: 0,
    stdout: 'a2\n',
    stderr: 'Rewound 1 turn, to turn 1. It stays in the tree. Your files were not changed.\n',
  });
  expect(json('rewind', 'sample', '--by', '1')).toEqual({ id: 'sample', leafId: null });
  expect(await store.using('sample', said)).toEqual([]);
});

test('fork', async () => {
  const { store, run, json, journal } = shell();
  const before = journal();
  const id = run('fork', 'sample', '--at', 'b').stdout.trim();
  expect(await store.using(id, said)).toEqual(['Plant', 'Where?', 'North', 'Cold']);
  expect(json('fork', id)).toEqual({ id: expect.not.stringContaining(id), spawnDepth: 2 });
  expect(journal()).toBe(before);
});

test('export and import', () => {
  const { folder, run, json } = shell();
  const path = join(folder, 'sample.coppice.json');
  expect(json('export', 'sample', '--to', 'coppice')).toEqual({ path });
  expect(shell(null).json('import', path)).toMatchObject([
    { id: 'sample', source: 'coppice', turns: 3, turnsOnPath: 2, toolCalls: 0, warnings: [] },
  ]);

  const asMarkdown = ['export', 'sample', '--to', 'markdown', '--at', 'shady', '--out', path];
  expect(run(...asMarkdown)).toMatchObject({ status: 1, stderr: expect.stringMatching(/exists already/) });
  expect(run(...asMarkdown, '--force')).toMatchObject({ status: 0, stdout: `${path}\n` });
  expect(readFileSync(path, 'utf8')).toMatch(/^# Plant\n.*> North\n\nCold\n$/s);
});

test('export to another agent, and import of what it wrote', () => {
  const { folder, json } = shell();
  const { path, resumeCommand } = json('export', 'sample', '--to', 'claude-code');
  expect(path.startsWith(join(folder, '.claude'))).toBe(true);
  expect(resumeCommand).toMatch(/^claude --resume [\w-]+$/);
  expect(json('import', path)).toMatchObject([{ id: 'sample', source: 'claude-code', added: 0 }]);
});

test('doctor', () => {
  const { store, run, json, journal } = shell();
  const sound = journal();
  appendFileSync(store.home.journal('sample'), 'garbled\n');
  expect(run('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Line 9: it is garbled.*Nothing was changed/s),
  });
  expect(json('doctor', '--repair')).toMatchObject({
    checked: 1,
    damaged: [{ id: 'sample', repaired: true }],
  });
  expect(journal()).toBe(sound);
  expect(run('doctor')).toEqual({ status: 0, stdout: 'Checked 1 session: none is damaged.\n', stderr: '' });
});

describe('exit codes', () => {
  test('0 for the version', () => {
    expect(shell().run('--version')).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
  });

  test.each([
    [1, 'show nothing', /^There is no session “nothing”/],
    [1, 'branch sample 9', /^There is no turn 9: this branch has 2 turns/],
    [1, 'rewind sample --by 3', /^Cannot rewind 3 turns: this branch has 2 turns/],
    [1, 'import missing.json', /^Cannot read .*missing\.json: no such file/],
    [2, '', /^Usage: coppice/],
    [2, 'prune', /unknown command/],
    [2, 'rewind sample --by two', /whole number/],
    [2, 'list --max-sessions -1', /from 1 up/],
    [2, 'export sample --to pdf', /Allowed choices are coppice, markdown/],
  ])('%i for `coppice %s`, with nothing printed or changed', (status, command, message) => {
    const { run, journal } = shell();
    const before = journal();
    expect(run(...command.split(' ').filter(Boolean))).toEqual({
      status,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(journal()).toBe(before);
  });

  test('3 for a session that is held, whose finished turns can still be forked', async () => {
    const { store, run, json } = shell();
    await beginRun(await openSession(store, 'sample')).prompt('Still waiting', []);
    const busy = (why: RegExp) => ({ status: 3, stdout: '', stderr: expect.stringMatching(why) });
    expect(run('branch', 'sample', '1')).toEqual(busy(/held by the first window/));
    expect(run('fork', 'sample', '--at', '3')).toEqual(busy(/still being answered/));
    expect(await store.using(json('fork', 'sample').id, said)).toEqual(['Plant', 'Where?', 'South', 'Warm']);
  });

  test('0, and no message, when the reader leaves early', async () => {
    const { options } = shell([prompt('a', null, 'x'.repeat(2_000_000))]);
    const child = spawn(process.execPath, [script, 'context', 'sample'], options);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
  });
});

test('control characters in a session never reach the terminal, and --json loses none', () => {
  const loud = 'a\x1b]0;title\x07\x9b2J\r\b\x7fz';
  const { run, json } = shell([
    prompt('a', null, loud),
    entry('label', 'l', 'a', { targetId: 'a', label: loud }),
    entry('title', 't', 'a', { title: `${loud}\nforged line` }),
  ]);
  for (const args of [
    ['list'],
    ['show', 'sample'],
    ['show', 'sample', '--json'],
    ['context', 'sample'],
    ['show', loud],
    [loud],
  ]) {
    const { stdout, stderr } = run(...args);
    expect(stdout + stderr).toContain('title');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^forged/mu);
  }
  expect(json('context', 'sample')).toEqual([{ role: 'user', content: loud }]);
});

test.skipIf(process.platform === 'win32')('a resume command gives the shell its words unchanged', () => {
  const words = ['plain', 'a b', "it's", '$HOME', '`x`', '*', ''];
  const { stdout } = spawnSync('sh', ['-c', shellCommand(['printf', '%s|', ...words])], { encoding: 'utf8' });
  expect(stdout).toBe(`${words.join('|')}|`);
});
