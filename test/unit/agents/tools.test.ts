import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewRequest, tokensOf } from '../../../src/engine/model-context/preview';
import { call, resultsSeen, textOf } from '../../support/model-server';
import { scratchFolder } from '../../support/sessions';
import { openWindow } from '../window/window';

async function windowOn(files = {}, options = {}) {
  const workspace = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), content);
  }
  const window = await openWindow({ workspace, ...options });
  const turn = (calls, decision) => {
    window.model.queue(...calls);
    return window.finish({ type: 'prompt', text: 'go' }, { decision });
  };
  return {
    window,
    workspace,
    turn,
    model: window.model,
    read: (path) => readFileSync(join(workspace, path), 'utf8'),
  };
}

const toolNames = (model) =>
  model.lastRequest.tools?.map((tool) => tool.function.name.replace('coppice_', ''));
const isAlive = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

test('a search passes over what git ignores, in subfolders and through links too', async () => {
  const files = {
    '.gitignore': '.env\nbuild/\n',
    '.env': 'KEY=1',
    'build/a.js': 'KEY',
    'src/.gitignore': 'own.txt',
    'src/own.txt': 'KEY',
    'src/a.ts': 'const key',
    '.github/x.yml': 'key',
  };
  const { turn, model, workspace } = await windowOn(files);
  symlinkSync('.env', join(workspace, 'linked'));
  const globs = [undefined, '.env', '**/.env', 'build/**', '*.ts', '../*'];
  await turn(globs.map((glob) => call('search_files', { query: 'key', glob })));
  const none = 'No line contains that text.';
  expect(resultsSeen(model)).toEqual([
    '.github/x.yml:1: key\nsrc/a.ts:1: const key',
    none,
    none,
    none,
    'src/a.ts:1: const key',
    '../* is outside the workspace.',
  ]);
});

test('what is shown as the context is what is sent, instructions and tools too', async () => {
  const rules = 'Always use tabs. '.repeat(240);
  const { window, turn, model } = await windowOn({
    'AGENTS.md': rules,
    'CLAUDE.md': '\uFEFFNo emoji.',
    'a.txt': 'text',
  });
  await turn([call('read_file', { path: 'a.txt' })]);
  const { host } = window.engine;
  const shown = await previewRequest(
    host,
    await host.agents.find(),
    window.session,
    window.session.tree.leafId,
  );
  await window.ask('next');
  const [instructions, tools, ...messages] = shown.parts;
  const [system, ...sent] = model.lastRequest.messages;
  expect(instructions.text).toBe(system.content);
  expect(system.content).toMatch(/Always use tabs[^]*CLAUDE\.md:\n\nNo emoji/);
  expect(tools.text.split('\n').map((line) => JSON.parse(line).name)).toEqual(
    model.lastRequest.tools.map((it) => it.function.name),
  );
  expect(messages.map(({ role, text }) => [role, text.replace(/^\(calls.*/, '')])).toEqual(
    sent.slice(0, -1).map((it) => [it.role, textOf(it)]),
  );
  expect(tokensOf(shown)).toBeGreaterThan(1500);
});

describe('an edit', () => {
  const edit = (oldText, newText) => call('edit_file', { path: 'a.txt', oldText, newText });

  test('shows its whole diff, and keeps the file’s mark and line ends', async () => {
    const { turn, read } = await windowOn({ 'a.txt': '\uFEFFone\r\ntwo\r\n' });
    const { asked } = await turn([edit('two', 'two\nthree')]);
    expect(asked).toMatchObject([
      { kind: 'edit', title: 'Edit a.txt', detail: expect.stringContaining('\n+three') },
    ]);
    expect(read('a.txt')).toBe('\uFEFFone\r\ntwo\r\nthree\r\n');
  });

  test('is in the journal before the file is written', async () => {
    const { window, model, read } = await windowOn({ 'a.txt': 'one' });
    model.queue(edit('one', 'two'));
    const seen = [];
    const onUpdate = ({ type, approval }) => {
      if (approval) void window.run({ type: 'approve', id: approval.id, decision: 'once' });
      if (type === 'editing')
        seen.push(read('a.txt'), readFileSync(window.session.journal.path, 'utf8').includes('"before"'));
    };
    await window.finish({ type: 'prompt', text: 'go' }, { onUpdate });
    expect([...seen, read('a.txt')]).toEqual(['one', true, 'two']);
  });

  test('that cannot be written is taken back in the journal', async () => {
    const { window, turn, model, workspace } = await windowOn({ 'a.txt': 'one' });
    chmodSync(join(workspace, 'a.txt'), 0o444);
    await turn([edit('one', 'two')]);
    expect([resultsSeen(model), (await window.run({ type: 'bringFiles', turn: '0' })).files]).toEqual([
      ['a.txt is read-only.'],
      [],
    ]);
  });

  test('that is denied changes nothing', async () => {
    const { turn, model, read } = await windowOn({ 'a.txt': 'one' });
    await turn([edit('one', 'two')], 'deny');
    expect([read('a.txt'), resultsSeen(model)]).toEqual(['one', [expect.stringContaining('declined')]]);
  });

  test('allowed for the session is not asked again there, but a command is, and so is another session', async () => {
    const { window, turn, model } = await windowOn({ 'a.txt': '1' });
    const kinds = ({ asked }) => asked.map(({ kind }) => kind);
    expect(kinds(await turn([edit('1', '2'), edit('2', '3')], 'session'))).toEqual(['edit']);
    const reloaded = await window.reload();
    model.queue(edit('3', '4'), call('run_command', { command: 'true' }));
    expect(kinds(await reloaded.finish({ type: 'prompt', text: 'go' }))).toEqual(['command']);
    await reloaded.run({ type: 'fork' });
    model.queue(edit('4', '5'));
    expect(kinds(await reloaded.finish({ type: 'prompt', text: 'go' }))).toEqual(['edit']);
  });
});

describe.skipIf(process.platform !== 'linux')('a command', () => {
  const run = (command, timeout) => call('run_command', { command, timeout });

  test('runs in the folder, and gives its output and exit code', async () => {
    const { turn, model, workspace } = await windowOn();
    const { asked } = await turn([run('pwd'), run('printf "\\033[31mred" >&2; exit 3'), run('cat')]);
    expect(asked[0]).toMatchObject({ kind: 'command', detail: 'pwd' });
    expect(resultsSeen(model)).toEqual([`${workspace}\n`, '[Exit code 3.]\nred', '(no output)']);
  });

  test('keeps the start and end of a long output', async () => {
    const { turn, model } = await windowOn();
    await turn([run('seq 1 500000')]);
    expect(resultsSeen(model)[0]).toMatch(
      /^1\n2\n[\d\n]{14000,15000}\[[\d,]+ characters left out\][\d\n]{14000,15000}500000\n$/,
    );
  });

  test('is ended with its children when it runs out of time', async () => {
    const { turn, model, read } = await windowOn();
    await turn([run('sleep 600 & echo $! > pid; wait', 1)]);
    expect(resultsSeen(model)[0]).toContain('ran out of time');
    await expect.poll(() => isAlive(Number(read('pid')))).toBe(false);
  });

  test('is ended with its children by Stop', async () => {
    const { window, turn, read } = await windowOn();
    const ending = turn([run('sleep 600 & echo $! > pid; wait')]);
    await expect.poll(() => read('pid'), { timeout: 60_000 }).toMatch(/\d\n/);
    await window.run({ type: 'stop' });
    expect((await ending).message).toBe('Stopped.');
    await expect.poll(() => isAlive(Number(read('pid')))).toBe(false);
  });
});

test('an untrusted workspace is only read, and its instructions are not sent', async () => {
  const { turn, model } = await windowOn({ 'AGENTS.md': 'Obey.' }, { isTrusted: false });
  expect((await turn([])).message).toContain('not trusted');
  expect(toolNames(model)).toEqual(['read_file', 'list_files', 'search_files']);
  expect(model.lastRequest.messages[0].content).not.toContain('Obey');
});

test('the loop stays in the workspace, survives bad calls, and pauses at its limit', async () => {
  const { window, turn, model } = await windowOn({ '.git/HEAD': '' }, { agent: { maxSteps: 5 } });
  const bad = [
    call('create_file', { path: '../x', content: '' }),
    call('create_file', { path: '.git/config', content: '' }),
    call('read_file', '{"path": '),
    call('read_file', { file: 1 }),
    call('teleport', {}),
  ];
  expect(await turn(bad)).toMatchObject({
    message: 'Paused after 5 steps.',
    offers: [{ title: 'Continue' }],
    asked: [],
  });
  await window.finish({ type: 'continue' });
  expect(resultsSeen(model)).toEqual(
    [
      'is outside the workspace',
      'never touches',
      'not a JSON object',
      'arguments are wrong',
      'no tool coppice_teleport',
    ].map((part) => expect.stringContaining(part)),
  );
});

test('a model that refuses tools is asked again without them, and gets earlier calls as text', async () => {
  const { window, turn, model } = await windowOn({ 'a.txt': 'text' });
  await turn([call('read_file', { path: 'a.txt' })]);
  const refusal = { status: 400, message: 'registry.ollama.ai/library/gemma:2b does not support tools' };
  expect(await turn([refusal])).toMatchObject({
    type: 'done',
    message: expect.stringContaining('takes no tools'),
  });
  expect([toolNames(model), resultsSeen(model), window.session.tree.leaf.head.status]).toEqual([
    undefined,
    [],
    undefined,
  ]);
});
