import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { jsonLines, readFixture, scratchFolder, writeFixture } from './fixtures';

const header = { sessionId: 's1', projectHash: 'hash', startTime: '2026-01-01T00:00:00Z' };
const user = (id, text = id) => ({ id, type: 'user', content: [{ text }] });
const gemini = (id, more = {}) => ({ id, type: 'gemini', content: id, model: 'gemini-x', ...more });
const context = user('context', '<session_context>\nToday.');
const restate = (...messages) => ({ $set: { messages } });
const result = [{ functionResponse: { id: 'c1', response: { output: 'written' } } }];
const call = { id: 'c1', name: 'write_file', args: { file_path: 'a.txt' }, result, status: 'success' };

test('a message that is written again is read once, and only adds to what was read before', async () => {
  const lines = [header, restate(context), user('go'), gemini('Writing')];
  const before = await readFixture(jsonLines(...lines));
  const after = await readFixture(
    jsonLines(
      ...lines,
      gemini('Writing', { toolCalls: [call] }),
      { id: 'echo', type: 'user', content: result },
      gemini('Done'),
    ),
  );
  expect(after.path).toEqual([
    'prompt: go',
    'reply: Writing',
    'reply: ',
    'tool_result: written',
    'reply: Done',
  ]);
  expect(after.entries).toHaveLength(5);
  expect(after.entries[2]).toMatchObject({ edited: ['a.txt'], model: 'gemini-x' });
  expect(after.entries.slice(0, 2).map(({ id }) => id)).toEqual(before.entries.map(({ id }) => id));
});

test('what is rewound stays as a branch', async () => {
  const lines = [header, user('one'), gemini('1'), user('two'), gemini('2'), { $rewindTo: 'two' }];
  expect((await readFixture(jsonLines(...lines))).path).toEqual(['prompt: one', 'reply: 1']);
  const chat = await readFixture(jsonLines(...lines, restate(user('one'), gemini('1')), user('three')));
  expect(chat.path).toEqual(['prompt: one', 'reply: 1', 'prompt: three']);
  expect(chat.entries).toHaveLength(5);
  expect((await readFixture(jsonLines(...lines, { $rewindTo: 'unknown' }))).path).toEqual([]);
});

test('a compression keeps its turns without doubling them, and their new ids can be rewound to', async () => {
  const summary = user('summary', '<state_snapshot>So far</state_snapshot>');
  const thanks = gemini('thanks', { content: 'Got it. Thanks for the additional context!' });
  const compressed = restate(
    context,
    summary,
    thanks,
    user('new-two', 'two'),
    gemini('new-2', { content: '2' }),
  );
  const lines = [
    header,
    user('one'),
    gemini('1'),
    user('two'),
    gemini('2'),
    compressed,
    compressed,
    user('three'),
  ];

  const { entries, path } = await readFixture(jsonLines(...lines));
  expect(path.map((step) => step.split(':')[0])).toEqual([
    'prompt',
    'reply',
    'prompt',
    'reply',
    'compaction',
    'prompt',
  ]);
  expect(entries[4]).toMatchObject({ firstKeptId: entries[2].id });
  expect((await readFixture(jsonLines(...lines, { $rewindTo: 'new-two' }))).path).toEqual([
    'prompt: one',
    'reply: 1',
  ]);
});

test('a single document reads like the log, and commands are no prompts', async () => {
  const messages = [
    user('help', '/help'),
    {
      id: 'p',
      type: 'user',
      content: [{ text: '/etc/hosts?' }, { text: '\n--- Content from referenced files ---' }, { text: 'x' }],
    },
    { id: 'e', type: 'error', content: 'Quota' },
  ];
  const chat = await readFixture({ ...header, messages, summary: 'Hosts' });
  expect(chat).toMatchObject({ id: 's1', title: 'Hosts', skipped: [] });
  expect(chat.entries).toMatchObject([
    { type: 'prompt', text: '/etc/hosts?', attachments: [{ name: 'context.txt' }] },
    { status: 'failed', error: 'Quota' },
  ]);
  expect((await readFixture(JSON.stringify({ ...header, messages }))).path).toEqual(chat.path);
});

test("a subagent's work folds under its call", async () => {
  const chats = scratchFolder();
  writeFixture(
    jsonLines({ ...header, kind: 'subagent' }, user('look'), gemini('found')),
    join(chats, 's1', 'a1.jsonl'),
  );
  const lines = jsonLines(header, user('go'), gemini('ok', { toolCalls: [{ ...call, agentId: 'a1' }] }));
  expect((await readFixture(lines, join(chats, 'main.jsonl'))).entries.at(-1).subagent).toEqual([
    { role: 'prompt', text: 'look' },
    { role: 'reply', text: 'found' },
  ]);
});

test("the finder lists this workspace's used chats, in folders named either way", async () => {
  const [home, workspace] = [scratchFolder(), scratchFolder()];
  const put = (content, ...path) => writeFixture(content, join(home, '.gemini', 'tmp', ...path));
  const chat = (sessionId, ...lines) => jsonLines({ ...header, sessionId }, restate(context), ...lines);
  put(`${workspace}\n`, 'mine', '.project_root');
  put(chat('new', user('hello')), 'mine', 'chats', 'session-1.jsonl');
  put(chat('unused'), 'mine', 'chats', 'session-2.jsonl');
  put(chat('other', user('hello')), 'theirs', 'chats', 'session-3.jsonl');
  const hashed = createHash('sha256').update(workspace).digest('hex');
  put(
    { ...header, sessionId: 'old', messages: [user('hi')], summary: 'Old' },
    hashed,
    'chats',
    'session-4.json',
  );

  const found = await findSessions({ workspace, home: workspace, env: { GEMINI_CLI_HOME: home } });
  expect(found.map((one) => [one.id, one.title, one.workspace]).sort()).toEqual([
    ['new', 'hello', workspace],
    ['old', 'Old', workspace],
    ['other', 'hello', undefined],
  ]);
});

test('a garbled first line is reported, and does not hide the format', async () => {
  const chat = await readFixture(`# saved today\n${jsonLines(header, user('one'))}`);
  expect(chat).toMatchObject({ path: ['prompt: one'], warnings: [expect.stringMatching(/first at line 1/)] });
});

test('a history that is stated again with more context makes no branch', async () => {
  const editor = user('ide', "Here is the user's editor context as a JSON object.");
  const restated = restate(context, editor, user('one', 'one, and a file'), gemini('1'));
  const { entries } = await readFixture(jsonLines(header, user('one'), gemini('1'), restated, user('two')));
  expect(entries).toMatchObject([{ text: 'one' }, { text: '1' }, { text: 'two', parentId: entries[1].id }]);
});

test('the output of a shell command is a note, not a prompt', async () => {
  const { entries } = await readFixture(
    jsonLines(header, user('sh', 'I ran the following shell command:\nls')),
  );
  expect(entries).toMatchObject([{ text: '(No prompt was recorded.)' }, { type: 'note' }]);
});
