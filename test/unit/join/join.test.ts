import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { takeInNew } from '../../../src/ingest/import/take-in-new';
import { sourceNoteOf } from '../../../src/ingest/import/source-notes';
import { readTail } from '../../../src/ingest/import/tail';
import { importFile } from '../../../src/ingest/import/import';
import { readForeign } from '../../../src/ingest/import/incoming';
import { canJoin, joinFile } from '../../../src/ingest/join/join';
import { streamedBy } from '../../../src/ingest/join/run-turn';
import {
  anotherWindow,
  ask,
  beginRun,
  newSession,
  openSession,
  scratchFolder,
  scratchStore,
} from '../../support/sessions';
import { PICTURE } from '../formats/agent-records';
import { jsonLines } from '../formats/fixtures';
import { windowWith } from '../window/window';
import { AGENTS, branches, handBack, recordsIn, say } from './terminal';

const ONE = 'one > re: one';
const TWO = `${ONE} > two > re: two`;

describe.each(AGENTS)('a hand-back to %s', (agent) => {
  test('joins the tree at the turn that it left, once, and Current stays', async () => {
    const store = scratchStore();
    const session = await newSession(store, ['one', 'two']);
    const { leafId } = session.tree;
    const path = await handBack(session, agent, session.tree.turns[0].last.head.id);
    expect(await importFile(store, path)).toMatchObject([{ id: session.id, added: 0, turns: 2 }]);

    say(agent, path, 'two');
    say(agent, path, 'one');
    expect(await importFile(store, path)).toMatchObject([{ id: session.id, added: 2, warnings: [] }]);
    expect(await branches(session)).toEqual([TWO, `${TWO} > ${ONE}`]);
    expect(session.tree.leafId).toBe(leafId);

    const { size } = statSync(store.home.journal(session.id));
    await importFile(store, path);
    expect(statSync(store.home.journal(session.id)).size).toBe(size);
    expect(await store.home.sessionIds()).toEqual([session.id]);
  });

  test('of any path adds only what is new', async () => {
    const step = fc.constantFrom('prompt', 'reply', 'call', 'picture', 'note', 'compaction', 'stopped');
    const store = scratchStore();
    const property = fc.asyncProperty(fc.array(step, { maxLength: 9 }), async (steps) => {
      const session = await newSession(store, ['go']);
      const run = beginRun(session);
      const blob = await session.blobs.put(Buffer.from(PICTURE, 'base64'));
      for (const [index, kind] of steps.entries()) {
        if (kind === 'prompt') await run.prompt('go', [], 'Files differ.');
        else if (kind === 'note') await run.append({ type: 'note', body: { text: 'noted' } });
        else if (kind === 'compaction')
          await run.append({ type: kind, firstKeptId: session.tree.leaf.turn.id, body: { text: 'So far.' } });
        else if (kind === 'stopped') await run.reply('m', { status: 'interrupted' });
        else if (kind === 'reply') await run.append({ type: 'reply', body: { text: 'ok' } });
        else {
          await run.reply('m', { toolCalls: [{ id: `c${index}`, name: 'read', arguments: '{}' }] });
          const attachments = kind === 'picture' ? [{ name: 'a.png', mime: 'image/png', blob }] : undefined;
          await run.result({ text: 'ok', callId: `c${index}`, attachments });
        }
      }
      await run.end();
      const [before] = await branches(session);
      const path = await handBack(session, agent);
      say(agent, path, 'go');
      await importFile(store, path);
      expect(await branches(session)).toEqual([`${before} > go > re: go`]);

      // The joined turn goes home as the agent's own records.
      const again = await handBack(session, agent, session.tree.turns.at(-1).last.head.id);
      say(agent, again, 'on');
      await importFile(store, again);
      expect(await branches(session)).toEqual([`${before} > go > re: go > on > re: on`]);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test('is followed while a window has the session open', async () => {
    const window = await windowWith(['one'], { workspace: scratchFolder() });
    const { leafId } = window.session.tree;
    const { answer: exported } = await window.run({ type: 'export', format: agent });
    say(agent, exported.path, 'two');
    await vi.waitFor(() => expect(window.session.tree.prompts).toBe(2), 10_000);
    expect(window.session.tree.leafId).toBe(leafId);
  });

  test('is a session of its own once the marked one is gone, and stays one', async () => {
    const store = scratchStore();
    const session = await newSession(store, ['one']);
    const path = await handBack(session, agent);
    await store.close(session);
    await store.delete(session.id);
    expect(await importFile(store, path, { unlessDeleted: true })).toEqual([]);
    const [{ id }] = await importFile(store, path);
    expect(id).not.toBe(session.id);

    await store.undelete(session.id);
    say(agent, path, 'two');
    expect(await importFile(store, path)).toMatchObject([{ id, turns: 2 }]);
  });

  async function running(text) {
    const store = scratchStore();
    const session = await newSession(store, ['one']);
    const path = await handBack(session, agent);
    const { header } = (await readForeign(path, session.blobs, {}).next()).value;
    const start = async (text) => {
      await sleep(2);
      const run = beginRun(session);
      await run.prompt(text, []);
      const handover = { agent, agentSessionId: header.importedFrom.id, folder: '/project' };
      await session.append({ type: 'handover', parentId: run.at, ...handover });
      return run;
    };
    return { store, session, path, start, run: await start(text) };
  }
  const source = streamedBy(agent);

  test("a run's turn is journalled once, with the agent's records, turn after turn", async () => {
    const { store, session, path, run, start } = await running('two');
    const turnId = run.at;
    const usage = { input: 1, output: 1, cost: 0.5 };
    await run.append({ type: 'reply', usage, body: { text: 'A warning. re: two', source } });
    say(agent, path, 'Files differ.\n\ntwo');
    expect((await importFile(store, path))[0].added).toBe(0);
    const { leafId } = await joinFile(session, path, 'after');
    await run.end();
    expect(session.tree.leaf).toMatchObject({
      head: { id: leafId, usage: { cost: 0.5 } },
      turn: { id: turnId },
    });
    expect((await session.read([session.tree.node(turnId)]))[0].body.source.native).not.toEqual([]);

    const next = await start('three');
    say(agent, path, 'three');
    await joinFile(session, path, 'after');
    await next.end();
    say(agent, path, 'four');
    await importFile(store, path);
    await importFile(store, path);
    const reopened = await openSession(anotherWindow(store), session.id);
    expect(await branches(reopened)).toEqual([
      `${ONE} > two > re: Files differ.\n\ntwo > three > re: three > four > re: four`,
    ]);
    expect(reopened.tree.leaf.head.preview).toBe('re: three');
    expect(reopened.tree.turns).toHaveLength(4);
    expect(reopened.warnings).toEqual([]);
  });

  test("work in a terminal, after a run's turn, is joined from the file's end", async () => {
    const { store, session, path, run } = await running('two');
    say(agent, path, 'two');
    await joinFile(session, path, 'after');
    await run.end();
    const { leafId } = session.tree;
    await takeInNew(store, session, path);
    for (const text of ['three', 'four']) {
      say(agent, path, text);
      const { bookmark } = (await sourceNoteOf(store.home, session.id, path)).reading;
      expect(canJoin(session.tree, await readTail(path, bookmark, session.blobs, {}))).toBe(true);
      await takeInNew(store, session, path);
    }
    expect(await branches(session)).toEqual([`${TWO} > three > re: three > four > re: four`]);
    expect(session.tree.leafId).toBe(leafId);
    const { size } = session.tree;
    await importFile(store, path);
    expect(session.tree.size).toBe(size);
  });

  test('after a crash, an import doubles nothing and keeps what only streamed', async () => {
    const { store, session, path, run } = await running('two');
    await run.append({ type: 'reply', body: { text: 're: two', source } });
    await session.append({ type: 'checkpoint', parentId: run.at, replyId: 'cut', body: { text: 'And th' } });
    await run.end();
    say(agent, path, 'two');
    await importFile(store, path);
    await importFile(store, path);
    expect(await branches(session)).toEqual([`${TWO} > And th`]);
    expect(session.tree.leaf.head).toMatchObject({ id: 'cut', status: 'interrupted' });
  });

  test('a prompt that the agent never got is not taken for the next one', async () => {
    const { store, session, path, run } = await running('lost');
    await run.end();
    say(agent, path, 'two');
    await importFile(store, path);
    expect(await branches(session)).toEqual([`${ONE} > lost`, TWO]);
  });
});

test('a copy that Claude Code goes on in joins too, live, without what was joined before', async () => {
  const window = await windowWith(['one'], { workspace: scratchFolder() });
  const { path } = (await window.run({ type: 'export', format: 'claude-code' })).answer;
  say('claude-code', path, 'two');
  await window.current.catchUp();

  const sessionId = crypto.randomUUID();
  const copy = join(dirname(path), `${sessionId}.jsonl`);
  const chain = recordsIn(path).filter(({ uuid }) => uuid);
  writeFileSync(copy, jsonLines(...chain.map((line) => ({ ...line, sessionId }))));
  say('claude-code', copy, 'three');
  await vi.waitFor(
    async () =>
      expect(await branches(window.session)).toEqual([
        'one > Reply to one > two > re: two > three > re: three',
      ]),
    10_000,
  );
});

test.each(['claude-code', 'pi'])(
  'a rewind in %s, into what was handed back, branches there',
  async (agent) => {
    const store = scratchStore();
    const session = await newSession(store, ['one']);
    const run = beginRun(session);
    await run.append({ type: 'reply', body: { text: 'More.' } });
    await run.end();
    await ask(session, 'two');
    const path = await handBack(session, agent);
    const answer = recordsIn(path).find(({ message }) => message?.role === 'assistant');
    say(agent, path, 'two', { after: answer.uuid ?? answer.id, reply: 'again' });
    await importFile(store, path);
    expect(await branches(session)).toEqual([
      `${ONE} > More. > two > again`,
      `${ONE} > More. > two > re: two`,
    ]);
    expect(readFileSync(store.home.journal(session.id), 'utf8').match(/"text":"More\."/g)).toHaveLength(1);
  },
);
