import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { readPrograms } from '../../../src/agents/acp/programs';
import { FAKE_AGENT, fakeAgent } from '../../support/fake-agents';
import { scratchFolder, storedSession } from '../../support/sessions';
import { openWindow } from './window';

const patiently = (check) => vi.waitFor(check, 20_000);

test.each([
  [['broken'], /^Fake could not start \(exit code 1: SyntaxError: Unexpected token\)\. Try again\./],
  [['mute'], /^Fake did not answer within 3 seconds, and was ended\. Try again\./],
  [
    ['mute', 'usage'],
    /It wrote “Usage: fake \[options\]”, which is not the Agent Client Protocol: check its command/,
  ],
  [['future'], /^Fake speaks version 2 .* Update the older of the two\.$/],
])('an agent that is %j says what to do, and leaves the prompt and no process', async (flags, message) => {
  const window = openWindow({ flags, timeouts: flags[0] === 'mute' ? { requestMs: 3000 } : {} });
  expect(await window.ask('one')).toMatchObject({ type: 'failed', message: expect.stringMatching(message) });
  expect(await window.entries()).toMatchObject([{ body: { text: 'one' } }, { status: 'failed' }]);
  expect(window.log.running).toEqual([]);
});

test.each([
  ['crash', 'Half a', /^Fake ended unexpectedly \(exit code 3: Error: out of acorns\)\. Try again\./],
  ['quit', '', /^Fake ended unexpectedly \(exit code 3\)\. Try again\./],
  ['fail', '', /^Fake says: The model is overloaded$/],
  ['endless', '', /^Fake sent a message of more than 64 MB, and was ended\./],
])(
  'after “%s”, what had streamed is kept, and the next prompt gets all of it',
  async (text, kept, message) => {
    const window = openWindow();
    expect(await window.ask(text)).toMatchObject({ type: 'failed', message: expect.stringMatching(message) });
    expect((await window.entries()).at(-1)).toMatchObject({ status: 'failed', body: { text: kept } });
    expect((await window.ask('on')).type).toBe('done');
    expect(window.log.prompts.at(-1)).toMatch(new RegExp(`${text}[^]*${kept}[^]*\non$`));
  },
);

test('noise and an early end are told of, and cost no reply', async () => {
  const window = openWindow({ flags: ['usage'] });
  expect((await window.ask('one')).message).toBe('');
  expect((await window.ask('garbage')).message).toContain('broken”, which is not the Agent Client Protocol');
  expect((await window.texts()).at(-1)).toBe('One two');
  expect((await window.ask('limit')).message).toContain('Fake stopped at its limit on tokens.');
});

test('a question goes with the agent that crashed, and with Stop', async () => {
  const window = openWindow();
  expect((await window.ask('edit crash')).type).toBe('failed');
  expect(window.engine.runs.approvals.waiting).toEqual([]);

  const { until, run, finished } = await window.start({ type: 'prompt', text: 'edit a.txt' });
  await until('approval');
  run.stop();
  await finished;
  expect(window.log.all.flatMap(({ result }) => result?.outcome ?? [])).toEqual([{ outcome: 'cancelled' }]);
});

test('an agent that hangs is told of, and Stop ends it with its children', async () => {
  const window = openWindow({ timeouts: { silenceMs: 1, stopMs: 1 } });
  const { updates, until, run, finished } = await window.start({ type: 'prompt', text: 'stubborn' });
  await until('text');
  await patiently(() => expect(run.progress).toMatch(/^Fake has sent nothing .* stop it/));
  expect(window.log.running).toHaveLength(2);
  run.stop();
  expect((await finished).message, JSON.stringify(updates)).toBe('Stopped.');
  await patiently(() => expect(window.log.running).toEqual([]));
});

test('Stop ends an agent that is still starting', async () => {
  const window = openWindow({ flags: ['mute'] });
  const { run, finished } = await window.start({ type: 'prompt', text: 'one' });
  await patiently(() => expect(window.log.of('initialize')).toHaveLength(1));
  run.stop();
  expect((await finished).message).toBe('Stopped.');
  expect(window.log.running).toEqual([]);
});

test.each(['terminal', 'browser'])("the agent's own sign-in is offered, and works in a %s", async (where) => {
  const window = openWindow({ flags: ['signed-out', where] });
  expect(await window.ask('one')).toMatchObject({
    message: 'Fake is not signed in. Sign in, then go on.',
    offers: [{ command: { type: 'signIn', agent: 'fake' } }],
  });
  expect(window.state().obstacle.type).toBe('sign-in');
  await window.programs.signIn('fake', {
    runInTerminal: async ({ command, args, env }) => Boolean(execFileSync(command, args, { env })),
    wait: (_, work) => work(new AbortController().signal),
  });
  expect((await window.finish({ type: 'continue' })).type).toBe('done');
  expect(window.log.prompts).toEqual([expect.stringMatching(/one[^]*Go on with what was asked\.$/)]);
  expect(window.state().obstacle).toBeUndefined();
});

test("no agent starts in an untrusted workspace, or on another folder's session", async () => {
  const untrusted = openWindow({ isTrusted: false });
  expect((await untrusted.ask('one')).message).toContain('not trusted');
  expect(untrusted.state().obstacle.text).toContain('not trusted');
  expect(untrusted.session).toBeUndefined();

  const window = openWindow();
  await window.finish({
    type: 'resume',
    target: await storedSession(window.store, ['one'], scratchFolder()),
  });
  expect((await window.ask('two')).offers).toMatchObject([{ title: 'Fork into this folder' }]);
  expect([...untrusted.log.all, ...window.log.all]).toEqual([]);
});

test('each fault in the list of agents is named', () => {
  const list = [
    { id: 'opencode' },
    { id: 'mine' },
    { id: 'A b', command: 'a' },
    { id: 'a', command: 'a', args: 'b' },
    3,
  ];
  expect(readPrograms(list, 'the list').map((it) => it.message ?? [it.command, ...it.args])).toEqual([
    ['opencode', 'acp'],
    'Item 2 of the list is not valid. It needs a "command".',
    'Item 3 of the list is not valid. It needs an "id" of lower-case letters, digits and hyphens.',
    'Item 4 of the list is not valid. "args" is a list.',
    'Item 5 of the list is not valid. It is no object.',
  ]);
});

describe.skipIf(process.platform === 'win32')('setting up', () => {
  function script(folder, name, source) {
    writeFileSync(join(folder, name), `#!${process.execPath}\n${source}`);
    chmodSync(join(folder, name), 0o755);
  }

  /** Stands in for npm: it installs the fake as Codex's adapter. */
  const INSTALLS = `
    const fs = require('fs');
    fs.appendFileSync(process.env.FAKE_LOG, JSON.stringify({ pid: process.pid, method: 'npm', args: process.argv.slice(2) }) + '\\n');
    const dist = 'node_modules/@agentclientprotocol/codex-acp/dist';
    fs.mkdirSync(dist, { recursive: true });
    fs.writeFileSync(dist + '/index.js', 'require("fs").writeFileSync("own", process.env.CODEX_PATH ?? ""); import(${JSON.stringify(FAKE_AGENT)})');`;

  function windowWithPath(scripts) {
    const bin = scratchFolder();
    for (const [name, source] of Object.entries(scripts)) script(bin, name, source);
    if (!scripts.node) symlinkSync(process.execPath, join(bin, 'node'));
    return Object.assign(openWindow({ added: [], env: { PATH: bin } }), { bin });
  }
  const installing = (signal = new AbortController().signal) => ({ signal, onProgress: () => undefined });

  test.each([true, false])(
    'installs a pinned adapter, without the agent if the user has it: %s',
    async (hasOwn) => {
      const window = windowWithPath({ npm: INSTALLS, ...(hasOwn && { codex: '' }) });
      const refusal = await window.ask('one', { agent: 'codex' });
      expect(refusal.offers).toMatchObject([{ command: { type: 'setUpAgent', agent: 'codex' } }]);
      expect(Number(/about (\d+) MB/.exec(refusal.message)[1]) < 100).toBe(hasOwn);
      expect(window.session).toBeUndefined();

      await window.programs.install('codex', installing());
      const [{ args }] = window.log.of('npm');
      expect(args).toContainEqual(expect.stringMatching(/^@agentclientprotocol\/codex-acp@\d+\.\d+\.\d+$/));
      expect(args.includes('--omit=optional')).toBe(hasOwn);
      await window.ask('one', { agent: 'codex' });
      expect(await window.texts()).toEqual(['one', 'Reply to one']);
      expect(readFileSync(join(window.workspace, 'own'), 'utf8')).toBe(
        hasOwn ? join(window.bin, 'codex') : '',
      );
    },
  );

  test('an install that is cancelled or fails leaves nothing', async () => {
    const slow = windowWithPath({ npm: `${INSTALLS}; setInterval(() => {}, 1000)` });
    const cancel = new AbortController();
    const onProgress = () => slow.log.of('npm').length > 0 && cancel.abort(new Error('Cancelled.'));
    await expect(slow.programs.install('codex', { signal: cancel.signal, onProgress })).rejects.toThrow(
      'Cancelled.',
    );
    expect(slow.log.running).toEqual([]);

    const offline = windowWithPath({
      npm: `${INSTALLS}; console.error('npm error code ENOTFOUND'); process.exit(1)`,
    });
    await expect(offline.programs.install('codex', installing())).rejects.toThrow(
      /\(code ENOTFOUND\).*network/,
    );
    for (const { machine } of [slow, offline]) expect(readdirSync(machine.adapters)).toEqual([]);
  });

  test('a missing npm and too old a Node are named', async () => {
    await expect(windowWithPath({}).programs.install('codex', installing())).rejects.toThrow(
      /no `npm` on the PATH/,
    );
    const old = windowWithPath({
      node: 'console.log("v9.11.2")',
      npm: INSTALLS,
      'claude-agent-acp': 'process.exit(1)',
    });
    await expect(old.programs.install('pi', installing())).rejects.toThrow(
      /needs Node 22.19 or later, and .* is 9.11.2/,
    );
    expect((await old.ask('one', { agent: 'claude-code' })).message).toMatch(
      /could not start .* needs Node 22.0 or later/,
    );
    expect(existsSync(old.machine.adapters)).toBe(false);
  });

  test('a missing program is named, and none is taken from the working folder', async () => {
    const bin = join(scratchFolder(), 'bin');
    mkdirSync(bin);
    script(bin, 'opencode', '');
    const near = relative(process.cwd(), bin);
    const window = openWindow({
      env: { PATH: near },
      added: [fakeAgent('', [], { command: `${near}/opencode` })],
    });
    expect((await window.ask('one', { agent: 'opencode' })).message).toContain(
      '`npm install -g opencode-ai`',
    );
    expect((await window.ask('one')).message).toContain('give its whole path');
    expect(window.programs.offered.map(({ id }) => id)).toEqual(['claude-code', 'codex', 'pi', 'fake']);
  });
});
