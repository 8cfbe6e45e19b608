import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { jsonLines, readFixture, scratchFolder, writeFixture } from './fixtures';

const request = (text, more = {}) => ({
  requestId: `request_${text}`,
  timestamp: 1_770_000_000_000,
  modelId: 'copilot/model',
  agent: { id: 'github.copilot.default' },
  message: { text },
  response: [{ value: `re ${text}` }],
  ...more,
});
const exported = (...requests) => ({ responderUsername: 'Copilot', requests });
const start = (requests = [], sessionId = 's1') => ({ kind: 0, v: { version: 3, sessionId, requests } });
const push = (value, i?) => ({ kind: 2, k: ['requests'], v: [value], i });

test('calls come from the rounds, and results from the leaves of their render trees', async () => {
  const output = {
    node: { children: [{ text: 'one' }, { children: [{ text: 'two', lineBreakBefore: true }] }] },
  };
  const metadata = {
    toolCallRounds: [
      {
        response: 'Writing.',
        toolCalls: [{ id: 'c1', name: 'create_file', arguments: '{"filePath":"/w/a.txt"}' }],
      },
      { response: 'Done.', toolCalls: [] },
    ],
    toolCallResults: { c1: { content: [{ value: output }] } },
  };
  const chat = await readFixture(exported(request('go', { result: { metadata } })));
  expect(chat.agent).toBe('vscode-chat');
  expect(chat.path).toEqual(['prompt: go', 'reply: Writing.', 'tool_result: one\ntwo', 'reply: Done.']);
  expect(chat.entries[1]).toMatchObject({
    model: 'copilot/model',
    edited: ['/w/a.txt'],
    time: 1_770_000_000_000,
  });
});

test('without rounds, the parts that the panel shows stand in', async () => {
  const response = [
    { kind: 'thinking', value: 'Hmm.' },
    { value: 'See ' },
    { kind: 'inlineReference', inlineReference: { path: '/w/a.ts' } },
    { value: ' first.' },
    {
      kind: 'toolInvocationSerialized',
      toolId: 'read',
      toolCallId: 'u1',
      pastTenseMessage: { value: 'Read it' },
    },
    { kind: 'textEditGroup', uri: { path: '/w/a.ts' } },
    { kind: 'fromTheFuture' },
    { value: 'Fixed.' },
  ];
  const chat = await readFixture(exported(request('go', { response })));
  expect(chat.path).toEqual([
    'prompt: go',
    'reply: See `a.ts` first.',
    'tool_result: Read it',
    'reply: Fixed.',
  ]);
  expect(chat.entries[1]).toMatchObject({
    reasoning: 'Hmm.',
    edited: ['/w/a.ts'],
    toolCalls: [{ id: 'u1' }],
  });
  expect(chat.skipped).toContain('fromTheFuture part');
});

test('failures, stops and images survive, and a Try Again button is no prompt', async () => {
  const image = { kind: 'image', name: 'shot', mimeType: 'image/png', value: { $base64: 'AQI=' } };
  const { entries } = await readFixture(
    exported(
      request('a', {
        result: { errorDetails: { message: 'Offline' } },
        variableData: { variables: [image] },
      }),
      request('b', { confirmation: 'Try Again', isCanceled: true }),
    ),
  );
  expect(entries.filter(({ type }) => type === 'prompt')).toMatchObject([
    { text: 'a', attachments: [{ name: 'shot', bytes: Buffer.from([1, 2]) }] },
  ]);
  expect(entries.filter((entry) => entry.status)).toMatchObject([
    { status: 'failed', error: 'Offline' },
    { status: 'interrupted' },
  ]);
});

test('a summary stands after the round that it covers', async () => {
  const summarised = (text, toolCallRoundId) => {
    const toolCallRounds = [
      { id: `${text}1`, response: 'first' },
      { id: `${text}2`, response: 'second' },
    ];
    return request(text, {
      result: { metadata: { toolCallRounds, summary: { toolCallRoundId, text: 'S' } } },
    });
  };
  expect((await readFixture(exported(summarised('a', 'a1'), summarised('b', 'a2')))).path).toEqual([
    ...['prompt: a', 'reply: first', 'compaction: S', 'reply: second'],
    ...['compaction: S', 'prompt: b', 'reply: first', 'reply: second'],
  ]);
});

test('an export keeps its id and its entries as the chat grows', async () => {
  const before = await readFixture(exported(request('a')));
  const after = await readFixture(exported(request('a'), request('b')));
  expect(after.id).toBe(before.id);
  expect(after.entries.slice(0, 2)).toEqual(before.entries);
  expect((await readFixture(exported(request('other')))).id).not.toBe(before.id);
});

test('a stored chat has its own id, title and workspace, wherever they stand in the file', async () => {
  const storage = scratchFolder();
  writeFixture({ folder: pathToFileURL(storage).href }, join(storage, 'workspace.json'));
  const stored = { ...exported(request('a')), sessionId: 's1', customTitle: 'Named' };
  const chat = await readFixture(stored, join(storage, 'chatSessions', 's1.json'));
  expect(chat).toMatchObject({ id: 's1', title: 'Named', workspace: storage });
});

test('the log is replayed, and requests that it cuts off are a branch', async () => {
  const chat = await readFixture(
    jsonLines(
      start([request('a')]),
      push(request('b')),
      push(request('c', { response: [{ value: 'par' }] }), 1),
      { kind: 2, k: ['requests', 1, 'response'], i: 0, v: [{ value: 'whole' }] },
      { kind: 1, k: ['customTitle'], v: 'Later' },
    ),
  );
  expect(chat.title).toBe('Later');
  expect(chat.path).toEqual(['prompt: a', 'reply: re a', 'prompt: c', 'reply: whole']);
  expect(
    chat.entries.filter(({ parentId }) => parentId === chat.entries[1].id).map(({ text }) => text),
  ).toEqual(['b', 'c']);
});

test('a request that is written again is no branch, and a reply in progress waits', async () => {
  const lines = [start(), push(request('a', { modelState: { value: 0 }, response: [{ value: 're' }] }))];
  const during = await readFixture(jsonLines(...lines));
  const after = await readFixture(jsonLines(...lines, push(request('a', { modelState: { value: 1 } }), 0)));
  expect(during.path).toEqual(['prompt: a']);
  expect(after.entries).toMatchObject([during.entries[0], { text: 're a' }]);
});

test('changes to prototypes, or to what is not there, are passed over', async () => {
  const paths = [
    ['__proto__', 'x'],
    ['constructor', 'prototype', 'x'],
    ['toString', 'x'],
    ['requests', 1e9],
    ['requests', 'length'],
  ];
  const chat = await readFixture(
    jsonLines(start([request('a')]), ...paths.map((k) => ({ kind: 1, k, v: 0 }))),
  );
  expect(chat.path).toEqual(['prompt: a', 'reply: re a']);
  expect(chat.skipped).toHaveLength(paths.length);
  expect([{}.x, {}.toString.x]).toEqual([undefined, undefined]);
});

test('the finder leaves out empty chats and those with only @coppice turns', async () => {
  const storage = scratchFolder();
  const put = (name, content) => writeFixture(content, join(storage, 'chatSessions', name));
  const own = request('own', { agent: { id: 'coppice.chat' } });
  const long = { response: [{ value: 'x'.repeat(600_000) }] };
  put('empty.jsonl', jsonLines(start([], 'empty')));
  put('own.jsonl', jsonLines(start([], 'own'), push(own)));
  put('own-long.jsonl', jsonLines(start([{ ...own, ...long }], 'own-long')));
  put('mixed.jsonl', jsonLines(start([own], 'mixed'), push(request('theirs'))));
  put('mixed.json', exported(request('stale')));
  put(
    'long.jsonl',
    jsonLines(start([], 'long'), push(request('a', long)), { kind: 1, k: ['customTitle'], v: 'Long' }),
  );
  put('old.json', { ...exported(request('old one', long)), sessionId: 'old' });
  put('broken.json', '{');

  const found = await findSessions({
    workspace: storage,
    home: storage,
    env: {},
    editorWorkspaceStorage: storage,
  });
  expect(found.map(({ id, title }) => `${id}: ${title}`).sort()).toEqual([
    'long: Long',
    'mixed: theirs',
    'old: old one',
  ]);
});

test.each([
  [
    {
      toolSpecificData: {
        terminalCommandOutput: { text: '\x1b[31mred' },
        terminalCommandState: { exitCode: 1 },
      },
    },
    { text: 'red', isError: true },
  ],
  [{ toolSpecificData: { kind: 'subagent', result: 'Found it' } }, { text: 'Found it' }],
  [
    { resultDetails: { input: '{}', output: [{ isText: true, value: 'rows' }, { value: 'AQI=' }] } },
    { text: 'rows' },
  ],
  [
    { pastTenseMessage: 'Searched', resultDetails: [{ path: '/a' }, { uri: { path: '/b' } }] },
    { text: 'Searched\n\n/a\n/b' },
  ],
])('a tool’s output is taken from where the panel keeps it: %#', async (details, result) => {
  const response = [
    { kind: 'prepareToolInvocation' },
    { kind: 'toolInvocationSerialized', toolCallId: 'c', ...details },
  ];
  const metadata = { toolCallRounds: [{ toolCalls: [{ id: 'c__vscode-17', name: 'run' }] }] };
  for (const more of [{}, { result: { metadata } }]) {
    const { entries, skipped } = await readFixture(exported(request('go', { response, ...more })));
    expect([entries[2], skipped]).toMatchObject([{ ...result, callId: entries[1].toolCalls[0].id }, []]);
  }
});

test('pasted text is an attachment', async () => {
  const variables = [{ kind: 'paste', name: 'a.ts', code: 'x = 1' }, { kind: 'promptFile' }];
  const { entries } = await readFixture(exported(request('go', { variableData: { variables } })));
  expect(entries[0].attachments).toEqual([{ name: 'a.ts', mime: 'text/plain', bytes: Buffer.from('x = 1') }]);
});
