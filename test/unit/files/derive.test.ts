import { cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { updateFiles } from '../../../src/ingest/update-files';
import { historyOf } from '../../../src/tree/file-history';
import { anotherWindow, lines, openSession, scratchFolder, scratchStore } from '../../support/sessions';
import { SESSION } from '../formats/agent-records';
import { put } from './project';
import { begin, ClaudeCode, Codex, Pi, turnsOf } from './transcripts';

const NO_DISK = {};

const onlyIn = (text, other) => text.split('\n').filter((line) => !other.split('\n').includes(line));
const differing = (before, after) => [onlyIn(before, after), onlyIn(after, before)];

describe.each([ClaudeCode, Codex, Pi])('$name', (Agent) => {
  test('a file is followed from turn to turn, as the session grows', async () => {
    const agent = begin(Agent);
    agent.write('src/a', 'one\ntwo\n');
    const first = { 'src/a': [null, 'one\ntwo\n'] };
    expect(await agent.turns()).toEqual([first]);
    agent.prompt();
    agent.command('git status && rg "a|b" src');
    agent.edit('src/a', 'two', '$& 2');
    rmSync(join(agent.root, 'src'), { recursive: true });
    // Only Claude Code shows that the user left the file alone between the turns.
    const second = ['one\ntwo\n', 'one\n$& 2\n', ...(Agent === ClaudeCode ? [] : ['guess'])];
    expect(await agent.turns()).toEqual([first, { 'src/a': second }]);
  });

  test('a file that was there before comes from the disk, with its line ends', async () => {
    const agent = begin(Agent, { a: '\uFEFFone\r\ntwo\r\n\tend' });
    agent.edit('a', 'two', '2');
    agent.command('npm test');
    expect(await agent.turns()).toEqual([{ a: ['\uFEFFone\r\ntwo\r\n\tend', '\uFEFFone\r\n2\r\n\tend'] }]);
  });

  test('no path leads outside the folder, or into .git', async () => {
    const agent = begin(Agent, { 'inside/x': '' });
    for (const path of ['../escaped', 'inside/../../escaped2', '.git/hooks/x', 'inside/../kept'])
      agent.write(path, 'x\n');
    expect(Object.keys((await agent.turns())[0])).toEqual(['kept']);
  });

  test('whatever commands do between the edits, and the user after them, no content is wrong', async () => {
    const step = fc.tuple(
      fc.constantFrom('edit', 'edit', 'write', 'command'),
      fc.constantFrom('a', 'b'),
      fc.nat(5),
    );
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 6 }),
      fc.boolean(),
      async (steps, isEditedLater) => {
        const numbered = (n) => [0, 1, 2, 3, 4, 5].map((line) => `<${n}.${line}>\n`).join('');
        const agent = begin(Agent, { a: numbered('a'), b: numbered('b') });
        const truths = [{}];
        for (const [index, [kind, path, line]] of steps.entries()) {
          agent.prompt();
          const before = agent.text(path);
          const [old, next] = [before.split('\n')[line], `<new ${index}>`];
          if (kind === 'edit') agent.edit(path, old, next, { isLarge: line % 2 === 0 });
          else if (kind === 'write') agent.write(path, numbered(index));
          else agent.command('make', { [path]: before.replace(old, next) });
          truths.push(kind === 'command' ? {} : { [path]: [before, agent.text(path)] });
        }
        if (isEditedLater) agent.byHand({ a: `${agent.text('a')}by hand\n` });
        const turns = await agent.turns();
        expect(turns.map(Object.keys)).toEqual(truths.map(Object.keys));
        for (const [index, turn] of turns.entries()) {
          for (const [path, [before, after, guess]] of Object.entries(turn)) {
            const truth = truths[index][path];
            if (guess) expect(differing(before, after)).toEqual(differing(...truth));
            else expect([before, after]).toEqual(truth.map((text) => expect.toBeOneOf([text, '?'])));
          }
        }
      },
    );
    await fc.assert(property, {
      numRuns: 10,
      seed: 1,
    });
  });
});

test('a disk that has moved on gives nothing, and the hunks are kept to show', async () => {
  const agent = begin(Codex, { a: 'one\ntwo\nthree\nfour\n' });
  agent.edit('a', 'one', '1');
  agent.byHand({ a: 'I\ntwo\nthree\nby hand\n' });
  expect(await agent.turns()).toEqual([{ a: ['?', '?'] }]);
  const session = await openSession(agent.store, await agent.import());
  const [{ patch, cause }] = [...historyOf(session.tree).steps.values()].flat();
  expect(cause).toBe('the transcript does not hold all of it');
  expect((await session.blob(patch)).toString()).toBe('@@ -1,2 +1,2 @@\n-one\n+1\n two\n');
});

test('an edit by hand between two turns belongs to neither', async () => {
  const agent = begin(Pi);
  agent.write('a', 'one\ntwo\n');
  agent.byHand({ a: 'one\ntwo\nmine\n' });
  agent.prompt();
  agent.edit('a', 'one', '1');
  expect((await agent.turns()).map(({ a }) => a[1])).toEqual(['one\ntwo\n', '1\ntwo\nmine\n']);
});

test('the disk is copied only when allowed, later too, and never through a link', async () => {
  const agent = begin(Codex, { a: 'one\n' });
  const outside = scratchFolder();
  put(outside, { key: 'secret\n' });
  symlinkSync(outside, join(agent.root, 'link'));
  agent.edit('a', 'one', '1');
  agent.edit('link/key', 'secret', 'other');
  expect(await agent.turns(NO_DISK)).toEqual([{ a: ['?', '?'], 'link/key': ['?', '?'] }]);
  expect(await agent.turns()).toEqual([{ a: ['one\n', '1\n'], 'link/key': ['?', '?'] }]);
  agent.byHand({ a: 'later\n' });
  expect((await agent.turns())[0].a).toEqual(['one\n', '1\n']);
});

test('Codex moves and deletes files', async () => {
  const agent = begin(Codex, { a: 'one\ntwo\n', b: 'b' });
  agent.edit('a', 'one', '1', { to: 'c' });
  agent.remove('b');
  expect(await agent.turns()).toEqual([{ a: ['one\ntwo\n', null], b: ['b', null], c: [null, '1\ntwo\n'] }]);
});

test("with Codex's own file gone, the stored patches still lead forwards", async () => {
  const agent = begin(Codex);
  agent.write('a', 'x\ny\nx\nz\n');
  agent.prompt();
  agent.edit('a', 'x\nz', 'X\nz');
  const session = await openSession(agent.store, await agent.import());
  rmSync(agent.file);
  await updateFiles(agent.store, session);
  expect((await turnsOf(session))[1]).toEqual({ a: ['x\ny\nx\nz\n', 'x\ny\nX\nz\n', 'guess'] });
});

test("pi's whole read is a start, and part of one is none", async () => {
  const agent = begin(Pi, { a: 'one\n', b: 'one\ntwo\n' });
  agent.read('a');
  agent.call('read', { path: 'b' }, () => 'one\n\n[Showing lines 1-1 of 2. Use offset=2 to continue.]');
  for (const path of ['a', 'b']) agent.edit(path, 'one', '1');
  expect(await agent.turns(NO_DISK)).toEqual([{ a: ['one\n', '1\n'], b: ['?', '?'] }]);
});

test("Claude Code's deletion takes the line end along, and a refused call changes nothing", async () => {
  const agent = begin(ClaudeCode, { a: 'a\nb\n\tc\n' });
  agent.edit('a', 'b', '');
  agent.call('Write', { file_path: join(agent.root, 'no'), content: 'x' }, () => 'Refused', {
    is_error: true,
  });
  expect(await agent.turns(NO_DISK)).toEqual([{ a: ['a\nb\n\tc\n', 'a\n\tc\n'] }]);
});

test('content that is carried past a hook, which may be a formatter, is a guess', async () => {
  const agent = begin(ClaudeCode, { a: 'one\ntwo\nthree\nfour\n' });
  agent.edit('a', 'one', '1');
  const data = { type: 'hook_progress', hookEvent: 'PostToolUse', command: 'format' };
  agent.add({ type: 'progress', uuid: 'h', parentUuid: 'u2', toolUseID: 'toolu_1', data });
  agent.byHand({ a: '1\ntwo\nthree\nFOUR\n' });
  agent.edit('a', '1', 'I', { isLarge: true });
  expect(await agent.turns(NO_DISK)).toEqual([
    { a: ['one\ntwo\nthree\nfour\n', 'I\ntwo\nthree\nfour\n', 'guess'] },
  ]);
});

test('mixed line ends, which Claude Code does not record, are unknown', async () => {
  const agent = begin(ClaudeCode, { a: 'a\r\nb\r\n' });
  agent.edit('a', 'b', 'B');
  agent.byHand({ a: 'a\r\nB\n' });
  expect(await agent.turns()).toEqual([{ a: ['?', '?'] }]);
});

describe("a subagent's edits", () => {
  function delegate(agent, isInline) {
    const helper = new ClaudeCode(agent.root);
    helper.more = { isSidechain: true, agentId: 'a1' };
    const sideFile = join(dirname(agent.file), SESSION, 'subagents', 'agent-a1.jsonl');
    agent.call('Task', { prompt: 'help' }, () => {
      helper.prompt('help');
      helper.edit('a', 'one', '1');
      if (isInline) agent.records.push(...helper.records);
      else put('/', { [sideFile]: lines(...helper.records) });
      return isInline ? {} : { agentId: 'a1' };
    });
    return { helper, sideFile };
  }

  test.each([true, false])('count for the turn that started it, inline: %s', async (isInline) => {
    const agent = begin(ClaudeCode, { a: 'one\n' });
    delegate(agent, isInline);
    expect(await agent.turns(NO_DISK)).toEqual([{ a: ['one\n', '1\n'] }]);
  });

  test('in the background count for the turn that they fall in', async () => {
    const agent = begin(ClaudeCode, { a: 'one\n' });
    const { helper, sideFile } = delegate(agent, false);
    await agent.turns();
    agent.prompt();
    helper.edit('a', '1', '2');
    put('/', { [sideFile]: lines(...helper.records) });
    agent.command('ls');
    expect(await agent.turns()).toEqual([{ a: ['one\n', '1\n'] }, { a: ['1\n', '2\n'] }]);
  });

  test('are named when its file is gone', async () => {
    const agent = begin(ClaudeCode, { a: 'one\n' });
    const { sideFile } = delegate(agent, false);
    const session = await openSession(agent.store, await agent.import());
    rmSync(sideFile);
    await updateFiles(agent.store, session);
    expect(await turnsOf(session)).toEqual([{ a: ['?', '?'] }]);
  });

  test('are found for Codex too', async () => {
    const agent = begin(Codex);
    const helper = new Codex(agent.root, agent.store, 'child');
    agent.call('spawn_agent', { message: 'help' }, () => '{"agent_id":"child"}');
    helper.prompt('help');
    helper.write('a', 'one\n');
    put(dirname(agent.file), { 'rollout-1-child.jsonl': lines(...helper.records) });
    agent.call('wait_agent', {}, () => 'done');
    expect(await agent.turns()).toEqual([{ a: [null, 'one\n'] }]);
  });
});

test("another agent's write and edit are followed, and an unknown edit is named", async () => {
  const agent = new Pi();
  const call = (name, args, output) => ({
    id: name,
    name,
    args,
    status: 'success',
    result: [{ functionResponse: { id: name, name, response: { output } } }],
  });
  const toolCalls = [
    call(
      'write_file',
      { file_path: 'a', content: 'one\n' },
      'Successfully created and wrote to new file: a.',
    ),
    call('replace', { file_path: 'a', old_string: 'one', new_string: '1' }, 'Successfully modified file: a'),
    call('insert_content', { path: 'b' }, 'ok'),
  ];
  const messages = [
    { id: '1', type: 'user', content: 'go' },
    { id: '2', type: 'gemini', content: '', toolCalls },
  ];
  agent.records.splice(0, 1, {
    sessionId: 'g',
    projectHash: 'h',
    startTime: '2026-03-01T10:00:00Z',
    messages,
  });
  expect(await agent.turns()).toEqual([{ a: [null, '1\n'], b: ['?', '?'] }]);
});

test('a session that release 1 stored gains its files, with the transcript long gone', async () => {
  const store = scratchStore();
  cpSync(join(import.meta.dirname, '../../fixtures/edited'), store.home.sessions, { recursive: true });
  const session = await openSession(store, (await store.home.sessionIds())[0]);
  await updateFiles(store, session);
  expect(await turnsOf(session)).toEqual([{ a: ['one\n', '1\n', 'guess'], b: [null, 'new\n'] }]);
});

test('updating only appends, does so once, and leaves a held session alone', async () => {
  const agent = begin(ClaudeCode);
  agent.write('a', 'one\n');
  const id = await agent.import();
  const journal = () => readFileSync(agent.store.home.journal(id), 'utf8');
  const imported = journal();
  const [session, holder] = [
    await openSession(agent.store, id),
    await openSession(anotherWindow(agent.store), id),
  ];
  await holder.claim();
  await updateFiles(agent.store, session);
  expect(journal()).toBe(imported);

  await holder.release();
  await session.poll();
  await updateFiles(agent.store, session);
  const updated = journal();
  expect(updated.slice(imported.length)).toContain('"derived"');
  expect(updated.startsWith(imported)).toBe(true);
  await holder.claim();
  await holder.release();
  await agent.turns();
  expect(journal()).toBe(updated);
});
