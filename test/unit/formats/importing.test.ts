// What an import makes of a whole file, a folder or a stream.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { importFolder, importStream } from '../../../src/ingest/import/sources';
import { said, scratchStore } from '../../support/sessions';
import { claude, codex, pi } from './agent-records';
import { zip } from './archives';
import { jsonLines, scratchFolder, writeFixture } from './fixtures';

const chat = (id: string) => ({
  id,
  current_node: 'a',
  mapping: { a: { message: { author: { role: 'user' }, content: { content_type: 'text', parts: [id] } } } },
});

describe('a file with no prompt', () => {
  test.each([
    ['only replies', [claude.reply('a', null, 'Hello')], ['(No prompt was recorded.)', 'Hello']],
    ['only a local command', [claude.user('a', null, '<command-name>/clear</command-name>')], ['/clear']],
    [
      'only a shell command',
      [claude.user('a', null, '<bash-input>ls</bash-input>')],
      ['! ls', '<bash-input>ls</bash-input>'],
    ],
  ])('has a turn if it has %s, until a prompt comes', async (_, lines, context) => {
    const [store, path] = [scratchStore(), writeFixture(jsonLines(...lines))];
    const [{ id, turns }] = await importFile(store, path);
    expect([turns, await store.using(id, said)]).toEqual([1, context]);
    const grown = writeFixture(jsonLines(...lines, claude.user('b', 'a', 'Now')), path);
    expect(await importFile(store, grown)).toMatchObject([{ turns: 1, turnsOnPath: 1, title: 'Now' }]);
  });

  test('is an empty session only if its agent has just begun it', async () => {
    expect(await importFile(scratchStore(), writeFixture(jsonLines(pi.header())))).toMatchObject([
      { turns: 0, warnings: [] },
    ]);
  });
});

test.each([
  [
    'an export of one empty conversation',
    [{ title: 't', current_node: 'a', mapping: {} }],
    /holds no conversation\.$/,
  ],
  ['a header and garbage', `${jsonLines(pi.header())}junk\n`, /holds no conversation\. Left out 1 line/],
  [
    'a header and unknown records',
    jsonLines(pi.header(), pi.record('utterance', 'a', null)),
    /holds no conversation/,
  ],
  [
    'messages of a later opencode',
    { info: { id: 'ses_1' }, messages: [{ speaker: 'user' }] },
    /opencode, but its messages are in a shape/,
  ],
  [
    'Qwen Code’s lines',
    jsonLines(
      claude.line('system', 's', null),
      claude.line('user', 'a', 's', { message: { parts: [{ text: 'Hi' }] } }),
    ),
    /Claude Code, but its messages .*\(user message\)/,
  ],
  [
    'a fork of Gemini CLI',
    {
      sessionId: 's',
      projectHash: 'h',
      messages: [
        { id: 'a', type: 'user', content: 'Hi' },
        { id: 'b', type: 'qwen', content: 'Ho' },
      ],
    },
    /\(qwen message\)/,
  ],
  [
    'Chat Completions messages',
    [
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Ho', tool_calls: [{}] },
    ],
    /Chat Completions/,
  ],
])('%s is refused, and no session is made', async (_, content, message) => {
  const store = scratchStore();
  await expect(importFile(store, writeFixture(content))).rejects.toThrow(message);
  expect(await store.home.sessionIds()).toEqual([]);
});

test('an export that is cut short names the sessions that were made', async () => {
  const store = scratchStore();
  const error = await importFile(
    store,
    writeFixture(JSON.stringify(['a', 'b', 'c', 'd'].map(chat)).slice(0, -30)),
  ).catch((error) => error);
  const made = await store.home.sessionIds();
  expect(made.length).toBeGreaterThan(0);
  expect(error.imported.map(({ id }) => id).sort()).toEqual(made.sort());
  for (const part of ['cut short', ...made]) expect(error.message).toContain(part);
});

test('the zips inside a zip are read', async () => {
  const inner = (id) => zip({ 'conversations.json': JSON.stringify([chat(id)]) });
  const outer = zip({
    'report.html': '',
    'x/Conversations_2.zip': inner('two'),
    'x/Conversations_1.zip': inner('one'),
    'x/Files_1.zip': 'no zip',
  });
  expect(await importFile(scratchStore(), writeFixture(outer))).toMatchObject([
    { title: 'one' },
    { title: 'two' },
  ]);
});

test('known bookkeeping is no warning, and an unknown record is', async () => {
  const warningsOf = async (...records) =>
    (await importFile(scratchStore(), writeFixture(jsonLines(...records))))[0].warnings;
  const thread = [
    codex.meta('t'),
    ...codex.turn('one'),
    codex.item('ghost_snapshot'),
    codex.event('token_count'),
    codex.event('exec_command_end'),
    { record_type: 'state' },
  ];
  const session = [
    claude.user('a', null, 'one'),
    claude.line('progress', 'b', 'a'),
    ...['file-history-snapshot', 'queue-operation', 'permission-mode', 'api-request-blob'].map((type) => ({
      type,
    })),
  ];
  expect([await warningsOf(...thread), await warningsOf(...session)]).toEqual([[], []]);
  expect(await warningsOf(...thread, codex.record('dream', {}))).toEqual(['Skipped: dream (1).']);
  expect(await warningsOf(...session, { type: 'dream' })).toEqual(['Skipped: dream (1).']);
});

describe('a folder', () => {
  test('gives every session below it, whatever else is there', async () => {
    const folder = scratchFolder();
    const put = (name, content) => writeFixture(content, join(folder, name));
    put('a/deep/one.jsonl', jsonLines(claude.user('a', null, 'one')));
    put(
      'a/deep/one/subagents/agent-x.jsonl',
      jsonLines(claude.user('s', null, 'side', { isSidechain: true })),
    );
    put('notes.txt', 'notes');
    put('z.json', [chat('two')]);
    const [cut, other] = [
      put('b.json', JSON.stringify([chat('cut')]).slice(0, -9)),
      put('package.json', { name: 'x' }),
    ];
    symlinkSync(folder, join(folder, 'loop'), 'junction');

    const progress: number[] = [];
    expect(
      await importFolder(scratchStore(), folder, { onProgress: (done) => progress.push(done) }),
    ).toMatchObject({
      reports: [{ title: 'one' }, { title: 'two' }],
      failures: [{ path: cut, error: { message: expect.stringMatching(/b\.json.*cut short/) } }],
      passedOver: [other],
    });
    expect(progress.at(-1)).toBe(1);
  });

  test('with none is refused', async () => {
    const folder = join(scratchFolder(), 'empty');
    await expect(importFolder(scratchStore(), folder)).rejects.toThrow(/empty: no such file or folder/);
    mkdirSync(folder);
    await expect(importFolder(scratchStore(), folder)).rejects.toThrow(/empty holds no session file/);
  });
});

test('a stream is imported as its file would be, is named in messages, and leaves nothing behind', async () => {
  const [store, bytes] = [scratchStore(), zip({ 'conversations.json': JSON.stringify([chat('one')]) })];
  const streamed = await importStream(store, Readable.from([bytes.subarray(0, 9), bytes.subarray(9)]));
  expect(streamed).toEqual(await importFile(scratchStore(), writeFixture(bytes)));
  await expect(importStream(store, Readable.from([Buffer.from('{}')]))).rejects.toThrow(
    /^standard input is not a session/,
  );
  await expect(importStream(store, Readable.from([]))).rejects.toThrow(
    /^Cannot read standard input\. The file is empty/,
  );
  expect(readdirSync(store.home.scratch)).toEqual([]);
});
