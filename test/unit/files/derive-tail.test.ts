import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { changeListOf } from '../../../src/api/page/change-list';
import { deriveFiles, deriveTail } from '../../../src/ingest/derive/derive';
import { lastToDerive } from '../../../src/ingest/derive/frontier';
import { updateFiles } from '../../../src/ingest/update-files';
import { importedSessionId } from '../../../src/ingest/import/ids';
import { followSession } from '../../../src/ingest/open';
import { FileHistory, historyOf } from '../../../src/tree/file-history';
import { lines, openSession, scratchFolder } from '../../support/sessions';
import { openWindow } from '../window/window';
import { SESSION } from '../formats/agent-records';
import { put } from './project';
import { ClaudeCode, Codex, Pi, turnsOf } from './transcripts';

const numbered = (name) => [0, 1, 2, 3].map((line) => `<${name}.${line}>\n`).join('');

/** A session of three turns, open and derived. */
async function underWay(Agent) {
  const agent = new Agent();
  for (const path of ['a', 'b', 'c']) {
    agent.prompt();
    agent.write(path, numbered(path));
  }
  const session = await openSession(agent.store, await agent.import());
  const catchUp = async (mayCopyDisk = true) => {
    await agent.import();
    await updateFiles(agent.store, session, {
      ownFolder: mayCopyDisk ? agent.root : undefined,
      onlyNew: true,
    });
    return turnsOf(session);
  };
  await catchUp();
  return { agent, session, catchUp };
}

describe.each([ClaudeCode, Codex, Pi])('$name', (Agent) => {
  test('a new turn is derived without reading the early ones', async () => {
    const { agent, session } = await underWay(Agent);
    agent.prompt();
    agent.edit('a', '<a.1>', 'new');
    await agent.import();
    const reading = vi.spyOn(session.source, 'entries');
    await updateFiles(agent.store, session, { ownFolder: agent.root, onlyNew: true });
    const turnsRead = reading.mock.calls.flatMap(([nodes]) => nodes.map(({ turn }) => turn.number));
    expect(new Set(turnsRead)).toEqual(new Set([3, 4]));
    expect((await turnsOf(session))[3]).toEqual({ a: [numbered('a'), agent.text('a')] });
  });

  test('what only the early turns tell is found too', async () => {
    const { agent, catchUp } = await underWay(Agent);
    agent.prompt();
    agent.edit('a', '<a.1>', 'new', { isLarge: true });
    expect((await catchUp(false))[3]).toEqual({ a: [numbered('a'), agent.text('a'), 'guess'] });
  });

  test('of new steps, the tail says what the whole session would, or nothing', async () => {
    const step = fc.tuple(
      fc.constantFrom('edit', 'edit', 'edit', 'write', 'command', 'by hand', 'read'),
      fc.constantFrom('a', 'b'),
      fc.nat(3),
    );
    const round = fc.tuple(fc.array(step, { minLength: 1, maxLength: 3 }), fc.boolean());
    const said = (entries) => entries.map(({ targetId, changes }) => [targetId, changes]);
    let answers = 0;
    const property = fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 4 }), async (rounds) => {
      const { agent, session, catchUp } = await underWay(Agent);
      for (const [steps, mayCopyDisk] of rounds) {
        for (const [kind, path, line] of steps) {
          agent.prompt();
          const [old, next] = [agent.text(path).split('\n')[line], `<new ${agent.records.length}>`];
          const changed = { [path]: agent.text(path).replace(old, next) };
          if (kind === 'edit') agent.edit(path, old, next, { isLarge: line === 0 });
          if (kind === 'write') agent.write(path, numbered(next));
          if (kind === 'command') agent.command('make', changed);
          if (kind === 'by hand') agent.byHand(changed);
          if (kind === 'read') agent.read?.(path);
        }
        await agent.import();
        const asked = [
          session,
          await lastToDerive(session.tree),
          { ownFolder: mayCopyDisk ? agent.root : undefined, transcript: agent.file },
        ];
        const fromTail = await deriveTail(...asked);
        const fromWhole = await deriveFiles(...asked);
        const news = fromWhole.filter(({ targetId }) => !historyOf(session.tree).steps.has(targetId));
        if (fromTail) expect(said(fromTail)).toEqual(expect.arrayContaining(said(news)));
        if (fromTail) expect(said(fromWhole)).toEqual(expect.arrayContaining(said(fromTail)));
        if (fromTail?.length) answers++;
        await catchUp(mayCopyDisk);
        expect(historyOf(session.tree)).toEqual(new FileHistory(session.tree));
      }
    });
    await fc.assert(property, {
      numRuns: 8,
      seed: 1,
    });
    expect(answers).toBeGreaterThan(0);
  });
});

test('a new process reads a session for its unsure changes only when the disk or git has news', async () => {
  const agent = new Pi();
  put(agent.root, { a: numbered('a'), other: '' });
  agent.git(-60, 'init');
  agent.prompt();
  agent.edit('a', '<a.1>', 'new');
  const edited = agent.text('a');
  rmSync(join(agent.root, 'a'));
  const id = await agent.import();
  const isRead = () =>
    agent.store.using(id, async (session) => {
      const reading = vi.spyOn(session.source, 'entries');
      await updateFiles(agent.store, session, { ownFolder: agent.root });
      return reading.mock.calls.length > 0;
    });
  const settle = async () => {
    const wasRead = await isRead();
    await isRead();
    expect(await isRead()).toBe(false);
    return wasRead;
  };
  expect(await settle()).toBe(true);
  agent.byHand({ other: 'changed' });
  expect(await settle()).toBe(false);
  agent.git(60, 'commit', '--allow-empty', '-m', 'Later');
  expect(await settle()).toBe(true);
  expect(await agent.turns()).toEqual([{ a: ['?', '?'] }]);

  agent.byHand({ a: edited });
  expect(await agent.turns()).toEqual([{ a: [numbered('a'), edited, 'guess'] }]);
});

test('a hook is noticed however far from the end of the transcript it ran', async () => {
  const { agent, catchUp } = await underWay(ClaudeCode);
  agent.prompt();
  const toolUseID = `toolu_${agent.count}`;
  agent.edit('a', '<a.0>', 'first');
  const data = { type: 'hook_progress', hookEvent: 'PostToolUse', command: 'format' };
  agent.add({ type: 'progress', uuid: 'h', parentUuid: agent.last, toolUseID, data });
  agent.byHand({ a: `${agent.text('a')}formatted\n` });
  agent.call('Grep', {}, () => ({ padding: 'x'.repeat(600_000) }));
  agent.edit('a', 'first', 'second', { isLarge: true });
  expect((await catchUp(false))[3]).toEqual({
    a: [numbered('a'), numbered('a').replace('<a.0>', 'second'), 'guess'],
  });
});

test('a subagent that was started long before is still heard', async () => {
  const { agent, catchUp } = await underWay(ClaudeCode);
  const helper = new ClaudeCode(agent.root);
  helper.more = { isSidechain: true, agentId: 'a1' };
  helper.prompt('help');
  const sideFile = join(dirname(agent.file), SESSION, 'subagents', 'agent-a1.jsonl');
  put('/', { [sideFile]: lines(...helper.records) });
  agent.call('Task', { prompt: 'help' }, () => ({ agentId: 'a1' }));
  for (let turn = 0; turn < 3; turn++) {
    agent.prompt();
    agent.command('ls');
    await catchUp();
  }
  agent.prompt();
  helper.edit('b', '<b.0>', 'helped');
  put('/', { [sideFile]: lines(...helper.records) });
  agent.command('ls');
  expect((await catchUp()).at(-1)).toEqual({ b: [numbered('b'), agent.text('b')] });
});

test('a session that is only followed has its lines counted, and nothing is stored', async () => {
  const agent = new ClaudeCode();
  agent.prompt();
  agent.write('a', 'one\ntwo\n');
  agent.save();
  const session = await followSession(agent.store, importedSessionId('claude-code', SESSION), agent.file);
  await updateFiles(agent.store, session);
  expect((await changeListOf(session, session.tree.leaf)).files).toEqual([
    { path: 'a', status: 'added', lines: { added: 2, removed: 0 }, hasDiff: true },
  ]);
  expect(await agent.store.home.sessionIds()).toEqual([]);
});

test('an edit by pi that is known only in part counts the lines that pi showed', async () => {
  const agent = new Pi();
  agent.prompt();
  const [oldText, newText] = ['kept();\nold(', 'kept();\none();\ntwo('];
  const diff = '  7 if (it) kept();\n- 8 old(1);\n+ 8 one();\n+ 9 two(1);\n    ...';
  agent.call('edit', { path: 'a', oldText, newText }, () => 'ok', { details: { diff } });
  const session = await openSession(agent.store, await agent.import());
  await updateFiles(agent.store, session);
  expect((await changeListOf(session, session.tree.leaf)).files).toMatchObject([
    { path: 'a', lines: { added: 2, removed: 1 } },
  ]);
});

test.each(['follow', 'resume'])('a window learns the files of each new turn: %s', async (type) => {
  const window = await openWindow({ workspace: scratchFolder() });
  const agent = new Codex(window.engine.host.workspace, window.store);
  agent.byHand({ a: 'one\n' });
  agent.prompt();
  agent.reply();
  agent.save();
  const sessionId = importedSessionId('codex', SESSION);
  await window.run(type === 'follow' ? { type, sessionId, path: agent.file } : { type, target: agent.file });
  agent.prompt();
  agent.edit('a', 'one', '1');
  agent.reply();
  agent.save();
  await window.current.catchUp();
  expect(await turnsOf(window.session)).toEqual([{}, { a: ['one\n', '1\n'] }]);
  expect(window.store.has(sessionId)).toBe(type === 'resume');
});
