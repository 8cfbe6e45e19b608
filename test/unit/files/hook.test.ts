import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { updateFiles } from '../../../src/ingest/update-files';
import { changesIn } from '../../../src/engine/files/changes';
import { filesAt } from '../../../src/tree/files-at';
import { Saves } from '../../../src/workspace/snapshot/saves';
import { hookCommand, placeProgram } from '../../../src/workspace/hook/program';
import { fork, openSession, scratchFolder } from '../../support/sessions';
import { SESSION } from '../formats/agent-records';
import { StoredBlobs } from '../../../src/store/blobs';
import { netChanges } from '../../../src/tree/files';
import { turnKey } from '../../../src/workspace/hook/records';
import { put, repository } from './project';
import { ClaudeCode, Codex, turnsOf } from './transcripts';

let built;
beforeAll(async () => {
  built = scratchFolder();
  const outfile = join(built, 'coppice-hook.cjs');
  await build({ entryPoints: ['src/workspace/hook/main.ts'], outfile, bundle: true, platform: 'node' });
});

/** Runs the hook as an agent does. Whatever it is given, it has to be silent and succeed. */
function call(home, input, env = {}, cwd = scratchFolder()) {
  const options = { shell: true, input, cwd, encoding: 'utf8', env: { ...process.env, ...env } };
  const { status, stdout, stderr } = spawnSync(hookCommand(home), options);
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' });
}

async function hooked(
  Agent = ClaudeCode,
  { hasIds = true, agent = new Agent(repository(scratchFolder(), { a: '0' })), session_id = SESSION } = {},
) {
  const { home } = agent.store;
  await placeProgram(home, built);
  let turnId;
  const fire = (hook_event_name, more = {}, env = {}) => {
    const id = { [Agent === Codex ? 'turn_id' : 'prompt_id']: turnId };
    const event = {
      hook_event_name,
      session_id,
      cwd: agent.root,
      transcript_path: agent.file,
      ...id,
      ...more,
    };
    call(home, JSON.stringify(event), env, existsSync(event.cwd) ? event.cwd : undefined);
  };
  return {
    agent,
    home,
    fire,
    begin(more = {}, env = {}) {
      turnId = hasIds ? crypto.randomUUID() : undefined;
      fire('UserPromptSubmit', { prompt: 'go', ...more }, env);
      agent.prompt('go', turnId);
    },
    run: (files) => agent.command('make', files, (tool_use_id) => fire('PostToolUse', { tool_use_id })),
    stop() {
      agent.reply();
      fire('Stop');
    },
  };
}

describe.each([
  ['Claude Code', ClaudeCode, true],
  ['a Claude Code that gives its turns no id', ClaudeCode, false],
  ['Codex', Codex, true],
])('%s', (_, Agent, hasIds) => {
  test("what commands change joins its turn, and what the user changes between turns is nobody's", async () => {
    const { agent, begin, run, stop } = await hooked(Agent, { hasIds });
    begin();
    run({ a: '1', b: 'new' });
    stop();
    agent.byHand({ a: 'mine', c: 'mine' });
    begin();
    agent.command('make', { a: '2' });
    stop();
    expect(await agent.turns()).toEqual([{ a: ['0', '1'], b: [null, 'new'] }, { a: ['mine', '2'] }]);
  });
});

test('each command is a step, and a turn that is interrupted keeps those that it had', async () => {
  const { agent, begin, run } = await hooked();
  begin();
  for (const a of ['1', '2', '0', '3']) run({ a });
  agent.byHand({ a: 'mine' });
  begin();
  expect(await agent.turns()).toEqual([{ a: ['0', '3'] }, {}]);
  const session = await openSession(agent.store, await agent.import());
  const results = session.tree.allNodes().filter(({ head }) => head.type === 'tool_result');
  const texts = results.map(({ head }) =>
    session.blob(filesAt(session.tree, head.id).snapshot.files.get('a').content),
  );
  expect((await Promise.all(texts)).map(String)).toEqual(['1', '2', '0', '3']);
});

test('it records while a window holds the session, and a record waits for its transcript', async () => {
  const { agent, begin, run, stop } = await hooked();
  begin();
  run({ a: '1' });
  const session = await openSession(agent.store, await agent.import());
  await session.claim();
  agent.command('make', { a: '2' });
  stop();
  await updateFiles(agent.store, session);
  expect(await turnsOf(session)).toEqual([{ a: ['0', '1'] }]);
  expect(await agent.turns()).toEqual([{ a: ['0', '2'] }]);

  const copy = await fork(agent.store, session);
  for (const each of [session, copy]) {
    const { length } = each.tree.log;
    await updateFiles(agent.store, each);
    expect(each.tree.log).toHaveLength(length);
    expect(await turnsOf(each)).toEqual([{ a: ['0', '2'] }]);
  }
});

test('what another agent or the user writes during a turn is not the turn’s', async () => {
  const { agent, home, begin, run, stop } = await hooked();
  const other = await hooked(ClaudeCode, {
    agent: new ClaudeCode(agent.root, agent.store),
    session_id: 'other',
  });
  const save = async (path, text) => {
    const saves = new Saves(home);
    await saves.before(join(agent.root, path));
    agent.byHand({ [path]: text });
    await saves.after(join(agent.root, path));
  };
  const meanwhile = [
    () => (other.begin(), other.run({ b: 'other' }), other.stop()),
    () => save('c', 'mine'),
    () => other.begin(),
  ];
  for (const [index, work] of meanwhile.entries()) {
    begin();
    await work();
    run({ a: `${index + 1}` });
    agent.byHand({ d: `typed while it wrote reply ${index}` });
    stop();
  }
  expect(await agent.turns()).toEqual([{ a: ['0', '1'] }, { a: ['1', '2'] }, { a: ['2', '3'] }]);
  const session = await openSession(agent.store, await agent.import());
  const changes = await Promise.all(session.tree.turns.map(({ last }) => changesIn(session, last.id)));
  expect(changes.map(({ doubts }) => doubts.length)).toEqual([0, 0, 1]);
});

test('a command that fails is a step, and a turn that fails or is interrupted has its end', async () => {
  const { agent, begin, run, fire } = await hooked();
  for (const [index, ending] of ['StopFailure', 'Interrupt'].entries()) {
    begin();
    agent.command('make', { a: `failed ${index}` }, (tool_use_id) =>
      fire('PostToolUseFailure', { tool_use_id }),
    );
    run({ b: `${index}` });
    agent.call('mcp__files__write', {}, () => agent.byHand({ c: `${index}` }));
    fire(ending);
  }
  expect(await agent.turns()).toEqual([
    { a: ['0', 'failed 0'], b: [null, '0'], c: [null, '0'] },
    { a: ['failed 0', 'failed 1'], b: ['0', '1'], c: ['0', '1'] },
  ]);
  const { tree } = await openSession(agent.store, await agent.import());
  const steps = tree.allNodes().filter(({ type }) => type === 'tool_result');
  expect(steps.map((node) => netChanges(tree, [node]).map(({ path }) => path)).join()).toBe('a,b,c,a,b,c');
});

test('a record of an earlier release still joins its turn', async () => {
  const { agent, home } = await hooked();
  const blob = (text) => new StoredBlobs(home).put(Buffer.from(text));
  agent.prompt('go', 'turn');
  agent.command('make', { a: '1' });
  agent.reply();
  const changes = [
    {
      path: 'a',
      before: { blob: await blob('0'), mode: 'file' },
      after: { blob: await blob('1'), mode: 'file' },
    },
  ];
  const steps = [{ time: Date.now(), isShared: false, changes }];
  put(home.records, {
    [`turns/${turnKey(SESSION, 'turn', 'go', Date.now())}.json`]: JSON.stringify({ root: agent.root, steps }),
  });
  expect(await agent.turns()).toEqual([{ a: ['0', '1'] }]);
  expect(await agent.turns()).toEqual([{ a: ['0', '1'] }]);
});

test('a shell that has moved into a subfolder still records the whole project', async () => {
  const { agent, begin, run, stop } = await hooked();
  agent.byHand({ 'sub/s': '0' });
  begin({ cwd: join(agent.root, 'sub') }, { CLAUDE_PROJECT_DIR: agent.root });
  run({ a: '1' });
  stop();
  begin({ cwd: join(agent.root, 'sub') });
  run({ 'sub/s': '1' });
  stop();
  expect(await agent.turns()).toEqual([{ a: ['0', '1'] }, { 'sub/s': ['0', '1'] }]);
});

test.each([
  ['at the top of a repository', '.', '', 2],
  ['in a subfolder', 'sub', '', 2],
  ['and again if that fails', '.', 'case $* in *literal-pathspecs*) ;; *) printf "#\\0"; exit 1 ;; esac', 4],
])('git looks while Node starts, %s', async (_, below, fault, looks) => {
  const top = repository(scratchFolder(), { a: '0', 'sub/a': '0' });
  const { agent, begin, fire } = await hooked(ClaudeCode, { agent: new ClaudeCode(join(top, below)) });
  const shims = scratchFolder();
  const shim = `#!/bin/sh\necho "$*" >>'${shims}/log'\n${fault}\nPATH='${process.env.PATH}' exec git "$@"\n`;
  writeFileSync(join(shims, 'git'), shim, { mode: 0o755 });
  const env = { PATH: `${shims}:${process.env.PATH}`, GIT_DIR: shims };
  begin({}, env);
  agent.command('make', { a: '1' });
  agent.reply();
  fire('Stop', {}, env);
  expect(await agent.turns()).toEqual([{ a: ['0', '1'] }]);
  expect(readFileSync(join(shims, 'log'), 'utf8').match(/ status /g)).toHaveLength(looks);
});

test('a run that Coppice records itself is left alone', async () => {
  const { home, begin } = await hooked();
  begin({}, { COPPICE_RECORDING: '1' });
  expect(existsSync(home.records)).toBe(false);
});

test('bad input, a missing folder, a lost runtime and a deleted store never reach the agent', async () => {
  const { home, fire } = await hooked();
  const failure = () => readFileSync(join(home.hook, 'last-failure.txt'), 'utf8');
  for (const input of ['', '{', '[]', '\0\xff']) call(home, input);
  expect(failure()).toContain('its input is not an event');
  fire('UserPromptSubmit', { cwd: join(scratchFolder(), 'gone') });
  expect(failure()).toContain('no such file or folder');
  fire('Stop');
  rmSync(join(home.hook, 'coppice-hook.cjs'));
  fire('Stop');
  rmSync(home.root, { recursive: true });
  call(home, '');
});
