import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { followSession } from '../../../src/ingest/open';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { divergence } from '../../../src/tree/turns';
import {
  anotherWindow,
  entry,
  fork,
  HEADER,
  lines,
  openJournal,
  openSession,
  prompt,
  reply,
  said,
  scratchFolder,
  scratchStore,
} from '../../support/sessions';
import { exported } from '../container/support';
import { claude } from '../formats/agent-records';
import { jsonLines, writeFixture } from '../formats/fixtures';

const CHAIN = [prompt('a', null), reply('b', 'a'), prompt('c', 'b'), reply('d', 'c')];
const revision = (id: string, revised) =>
  entry('revision', id, null, { head: { ...revised, body: undefined } });
const withdrawal = (id: string, targetId: string, heirId: string | null) =>
  entry('withdrawal', id, null, { targetId, heirId });
const open = (...more: object[]) => openJournal(lines(HEADER, ...CHAIN, ...more));

describe('a revision', () => {
  test('gives an entry records and file changes, and leaves its node, its turn and the leaf', async () => {
    const store = scratchStore();
    const session = await openJournal(
      lines(
        HEADER,
        prompt('a', null),
        entry('tool_result', 'b', 'a', { body: { text: 'b' } }),
        reply('c', 'b'),
      ),
      store,
    );
    const node = session.tree.node('b');
    const changes = [{ path: 'a.txt', before: null, after: await session.blobs.put(Buffer.from('new')) }];
    const body = { text: 'b', source: { agent: 'pi', id: 'x', native: [{ kept: true }] } };
    await session.append({ type: 'revision', parentId: 'c', head: node.head, replacesBody: true, body });
    await session.append({ type: 'revision', parentId: 'c', head: { ...node.head, changes } });
    expect(session.tree.node('b')).toBe(node);

    for (const copy of [
      session,
      await openSession(anotherWindow(store), 'sample'),
      await fork(store, session),
    ]) {
      expect(await copy.read([copy.tree.node('b')])).toMatchObject([{ changes, body }]);
      expect([
        copy.tree.fileEntries.flatMap(({ type, id }) => (type === 'restore' ? [] : id)),
        copy.tree.leafId,
      ]).toEqual([['b'], 'c']);
    }
  });

  test('can put an entry below one that was written later', async () => {
    const { tree } = await open(
      prompt('first', null),
      revision('r', prompt('a', 'first')),
      entry('move', 'm', null, { to: 'd', reason: 'branch' }),
    );
    expect(tree.turns.map(({ id, number }) => `${number} ${id}`)).toEqual(['1 first', '2 a', '3 c']);
    expect(divergence(tree.leaf, tree.node('first'))).toMatchObject({ left: { length: 4 }, entered: [] });
  });

  test.each([
    ['names no entry', revision('r', prompt('gone', 'a'))],
    ['names no parent', revision('r', prompt('c', 'gone'))],
    ['withdraws an entry in favour of itself', withdrawal('w', 'b', 'b')],
    ['withdraws an entry in favour of none that exists', withdrawal('w', 'b', 'gone')],
  ])('that %s changes nothing', async (_, line) => {
    expect(await said(await open(line))).toEqual(['a', 'b', 'c', 'd']);
  });

  test('that closes a loop loses no entry', async () => {
    expect((await open(revision('r', prompt('a', 'd')))).tree.allNodes()).toHaveLength(4);
  });
});

describe('a withdrawal', () => {
  test('passes children, the leaf, later moves and what a compaction keeps to the heir', async () => {
    const compaction = entry('compaction', 'k', 'd', { preview: 'k', firstKeptId: 'c', body: { text: 'k' } });
    const session = await open(
      compaction,
      prompt('c2', 'b'),
      withdrawal('w', 'c', 'c2'),
      entry('move', 'm', null, { to: 'k', reason: 'branch' }),
    );
    expect(await said(session)).toEqual([expect.stringMatching(/k$/), 'c2', 'd']);
    await session.append({ type: 'move', parentId: 'k', to: 'c', reason: 'undo' });
    expect([session.tree.leafId, session.tree.prompts, session.warnings]).toEqual(['c2', 2, []]);
  });

  test('is undone by a revision, which brings the children back', async () => {
    const session = await open(withdrawal('w', 'c', 'b'));
    expect(await said(session)).toEqual(['a', 'b\n\nd']);
    await session.append(revision('r', prompt('c', 'b')));
    expect(await said(session)).toEqual(['a', 'b', 'c', 'd']);
  });
});

describe('importing again', () => {
  const { user, reply: answer, call, result } = claude;
  const FILE = jsonLines(
    user('a', null, 'one'),
    answer('b', 'a', 'ONE'),
    user('c', 'b', 'two'),
    answer('d', 'c', 'TWO'),
  );

  const DAMAGE: [string, (line: string) => string][] = [
    ['is lost', () => 'junk{'],
    ['is cut short', (line) => line.slice(0, -20)],
    ['has another id', (line) => line.replace(/"id":"./, '"id":"z9')],
    ['has other words', (line) => line.replace('"text":"', '"text":"x')],
  ];
  test.each(DAMAGE)('mends a session in which any one line %s, repaired or not', async (_, damage) => {
    for (const [number, isRepaired] of [1, 2, 3, 4].flatMap((number) => [
      [number, true],
      [number, false],
    ])) {
      const [store, file] = [scratchStore(), writeFixture(FILE)];
      const [{ id }] = await importFile(store, file);
      const journal = readFileSync(store.home.journal(id), 'utf8').split('\n');
      writeFileSync(store.home.journal(id), journal.with(number, damage(journal[number])).join('\n'));
      if (isRepaired) await checkSessions(store, true);

      await importFile(store, file);
      await store.using(id, async (session) => {
        expect([await said(session), session.tree.turns.length], `line ${number}`).toEqual([
          ['one', 'ONE', 'two', 'TWO'],
          2,
        ]);
      });
    }
  });

  test('from a backup puts a lost entry back in its place', async () => {
    const store = scratchStore();
    const backup = await exported(await openJournal(lines(HEADER, ...CHAIN)));
    const session = await openJournal(lines(HEADER, CHAIN[0], 'junk{', CHAIN[2], CHAIN[3]), store);
    expect(await importFile(store, backup)).toMatchObject([{ added: 0, revised: 1 }]);
    expect([await said(session), session.tree.turns.length]).toEqual([['a', 'b', 'c', 'd'], 2]);
  });

  test('keeps what the agent has dropped or rewritten since, and what was added here', async () => {
    const [store, path] = [scratchStore(), join(scratchFolder(), 'chat.json')];
    const chat = (...texts: string[]) => ({
      sessionId: 's',
      requests: texts.map((text, n) => ({ requestId: `r${n}`, message: text, response: [] })),
    });
    const [{ id }] = await importFile(store, writeFixture(chat('one', 'two', 'three'), path));
    const session = await openSession(store, id);
    const [{ body, ...head }] = await session.read([session.tree.turns[0].first]);
    await session.append({
      type: 'revision',
      parentId: null,
      head,
      replacesBody: true,
      body: { ...body, notice: 'mine' },
    });
    expect(await importFile(store, writeFixture(chat('one', 'other'), path))).toMatchObject([
      { turns: 4, revised: 0 },
    ]);
    expect(await said(session)).toEqual(['mine\n\none', 'other']);
  });

  test('follows a subagent that was still at work, and keeps its steps when its file has gone', async () => {
    const [store, folder] = [scratchStore(), scratchFolder()];
    const main = jsonLines(
      user('a', null, 'go'),
      answer('b', 'a', call('1', 'Task')),
      result('c', 'b', '1', { toolUseResult: { agentId: 'x' } }),
    );
    const work = [user('s1', null, 'count'), answer('s2', 's1', 'three')];
    const stepsAfterImport = async () => {
      const [{ id }] = await importFile(store, writeFixture(main, join(folder, 'main.jsonl')));
      return store.using(
        id,
        async (session) => (await session.read([session.tree.leaf]))[0].body.subagent.length,
      );
    };
    const side = writeFixture(jsonLines(work[0]), join(folder, 'agent-x.jsonl'));
    expect(await stepsAfterImport()).toBe(1);
    writeFixture(jsonLines(...work), side);
    expect(await stepsAfterImport()).toBe(2);
    rmSync(side);
    expect(await stepsAfterImport()).toBe(2);
  });

  test('corrects a session that is only being followed', async () => {
    const early = [user('a', null, 'go'), result('c', 'b', '1')];
    const path = writeFixture(jsonLines(...early));
    const [[{ id }], store] = [await importFile(scratchStore(), path), scratchStore()];
    const session = await followSession(store, id, path);
    writeFixture(jsonLines(...early, answer('b', 'a', call('1'))), path);
    await session.source.catchUp();
    expect(await said(session)).toEqual([
      'go',
      expect.stringContaining('Read'),
      expect.stringContaining('of 1'),
    ]);
  });
});
