import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openForeign } from '../../../src/formats/readers';
import { claude, SESSION } from './agent-records';
import { collect, jsonLines, readFixture, scratchFolder, writeFixture } from './fixtures';

const { line, user, reply, call, result } = claude;
const read = (...lines) => readFixture(jsonLines(...lines));
const command = (name, args = '') =>
  `<command-name>${name}</command-name><command-args>${args}</command-args>`;

describe('the tree', () => {
  const rewound = [
    user('a', null, 'one'),
    reply('b', 'a', 'ONE'),
    line('system', 's', 'b', { subtype: 'turn_duration' }),
    user('c', 's', 'two'),
    reply('d', 'c', 'TWO'),
    user('e', 's', 'three'),
  ];

  test('a rewind is a branch, and the later one is active', async () => {
    const session = await read(...rewound);
    expect(session).toMatchObject({ agent: 'claude-code', id: SESSION, workspace: '/project' });
    expect(session.path).toEqual(['prompt: one', 'reply: ONE', 'prompt: three']);
  });

  test('a closing line can name the other branch', async () => {
    expect((await read(...rewound, { type: 'last-prompt', leafUuid: 'c' })).leafId).toBe('d');
  });

  test('a reply makes no branch, as only the user can', async () => {
    const { path } = await read(user('a', null, 'one'), reply('b', 'a', 'first'), reply('c', 'a', 'second'));
    expect(path).toEqual(['prompt: one', 'reply: first', 'reply: second']);
  });

  test('parallel calls form a row in any order, and stay the same as the file grows', async () => {
    const ids = ['1', '2', '3'];
    const orders = fc.shuffledSubarray(ids, { minLength: 3 });
    const onward = fc.constantFrom(...ids.flatMap((id) => [`result${id}`, `progress${id}`]));
    const property = fc.asyncProperty(orders, onward, fc.nat(9), async (order, from, cut) => {
      const lines = [
        user('call0', null, 'go'),
        ...ids.map((id) => reply(`call${id}`, `call${id - 1}`, call(id), 'msg')),
        ...order.flatMap((id) => [
          line('progress', `progress${id}`, `call${id}`),
          result(`result${id}`, `call${id}`, id),
        ]),
        reply('end', from, 'done'),
      ];
      const { entries, path } = await read(...lines);
      expect(path.slice(4)).toEqual([...order.map((id) => `tool_result: of ${id}`), 'reply: done']);
      const earlier = (await read(...lines.slice(0, cut + 1))).entries;
      expect(earlier).toEqual(entries.slice(0, earlier.length));
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test('a result that comes between two calls of one reply makes no branch', async () => {
    const { path } = await read(
      user('a', null, 'go'),
      reply('b', 'a', call('1'), 'msg'),
      result('c', 'b', '1'),
      reply('d', 'b', call('2'), 'msg'),
      result('e', 'd', '2'),
    );
    expect(path).toHaveLength(5);
  });

  test('a compaction continues the history and keeps its preserved messages', async () => {
    const { path, entries } = await read(
      user('a', null, 'one'),
      reply('b', 'a', 'ONE'),
      line('system', 'c', null, {
        subtype: 'compact_boundary',
        logicalParentUuid: 'b',
        compactMetadata: { preservedSegment: { headUuid: 'b' } },
      }),
      user('d', 'c', 'so far', { isCompactSummary: true }),
    );
    expect(path).toEqual(['prompt: one', 'reply: ONE', 'compaction: so far']);
    expect(entries[2].firstKeptId).toBe('b');
  });

  test('a compaction after old lines were written again follows the newest, and keeps from it', async () => {
    const old = [user('a', null, 'one'), reply('b', 'a', 'ONE')];
    const { path, entries, skipped } = await read(
      ...old,
      user('c', 'b', 'two'),
      reply('d', 'c', 'TWO'),
      ...old,
      line('system', 'e', 'b', { subtype: 'stop_hook_summary' }),
      line('system', 'f', null, {
        subtype: 'compact_boundary',
        logicalParentUuid: 'e',
        compactMetadata: { preservedSegment: { headUuid: 'd' } },
      }),
      user('g', 'f', 'so far', { isCompactSummary: true }),
      user('h', 'e', 'three'),
    );
    expect(path.slice(2)).toEqual(['prompt: two', 'reply: TWO', 'compaction: so far', 'prompt: three']);
    expect([entries[4].firstKeptId, skipped]).toEqual(['d', []]);
  });

  test.each([
    ['a shell command', [user('x', 'b', '<bash-input>ls</bash-input>')]],
    [
      'a compaction',
      [
        line('system', 'w', null, { logicalParentUuid: 'b' }),
        user('x', 'w', 'so far', { isCompactSummary: true }),
      ],
    ],
    ['the same prompt', [user('x', 'b', 'two', { timestamp: '2026-03-02T10:00:00Z' })]],
  ])('after a rewind, %s begins the branch', async (_, lines) => {
    const { path } = await read(...rewound.slice(0, 5), ...lines);
    expect([path.length, path[1]]).toEqual([3, 'reply: ONE']);
  });

  test('another message under a known id is reported', async () => {
    expect((await read(user('a', null, 'one'), user('a', null, 'other'))).skipped).toEqual([
      'message with the id of another',
    ]);
  });

  test('in iFlow’s files the order is the chain', async () => {
    const lines = [
      user('a', null, 'one'),
      reply('b', 'a', call('1')),
      result('c', 'a', '1'),
      user('d', null, 'two'),
    ];
    expect((await read(...lines.map((line) => ({ ...line, sessionId: 'session-1' })))).path).toHaveLength(4);
  });

  test('a gap or a loop gives a parent that is no entry, for the import to bridge', async () => {
    const lines = [
      line('progress', 'x', 'y'),
      line('progress', 'y', 'x'),
      reply('a', 'x', call('1')),
      result('b', 'c', '1'),
      user('c', 'gone', 'two'),
    ];
    const events = await collect((await openForeign(writeFixture(jsonLines(...lines)))).events);
    expect(events.flatMap(({ entry }) => entry?.parentId ?? [])).toEqual(['y', 'gone', 'c']);
  });
});

describe('what the user typed', () => {
  test('injected context is no prompt, and rides with the next entry', async () => {
    const { path, entries } = await read(
      user('a', null, [
        { type: 'text', text: '<ide_opened_file>x.ts</ide_opened_file>' },
        { type: 'text', text: 'one' },
      ]),
      line('attachment', 'b', 'a', { attachment: { type: 'date' } }),
      user('c', 'b', '<system-reminder>Be brief.</system-reminder>'),
      reply('d', 'c', 'ONE'),
    );
    expect(path).toEqual(['prompt: one', 'reply: ONE']);
    expect(entries[1].native.map(({ uuid }) => uuid)).toEqual(['b', 'c', 'd']);
  });

  test('a slash command is a prompt only if it reached the model', async () => {
    const { path } = await read(
      user('a', null, command('/model')),
      user('b', 'a', '<local-command-stdout>Set</local-command-stdout>'),
      user('c', 'b', command('/review', 'x.ts')),
      user('d', 'c', 'Review this file.', { isMeta: true }),
      reply('e', 'd', 'Fine'),
      user('f', 'e', command('/exit')),
    );
    expect(path).toEqual(['prompt: /review x.ts', 'note: Review this file.', 'reply: Fine']);
  });

  test('a local command is a prompt if the model then sets to work, but not in the middle of its work', async () => {
    const local = (id, parent, name) => [
      user(id, parent, command(name)),
      user(`${id}2`, id, '<local-command-stdout>Set</local-command-stdout>'),
    ];
    const { path } = await read(
      ...local('a', null, '/goal'),
      user('b', 'a2', 'Work on it.', { isMeta: true }),
      reply('c', 'b', call('1')),
      result('d', 'c', '1'),
      ...local('e', 'd', '/model'),
      reply('f', 'e2', 'Done'),
    );
    expect(path).toEqual([
      'prompt: /goal',
      'note: Work on it.',
      'reply: ',
      'tool_result: of 1',
      'reply: Done',
    ]);
  });

  test.each([
    [
      '<system-reminder>Be brief.</system-reminder>\ntyped\n<system-reminder>a</system-reminder>',
      {},
      'prompt: typed',
    ],
    ['<local-command-caveat>Caveat</local-command-caveat>typed', {}, 'prompt: typed'],
    ['[Request interrupted by user]\ntyped', {}, 'prompt: typed'],
    ['<system-reminder> is what?', {}, 'prompt: <system-reminder> is what?'],
    ['<div>pasted</div>', { origin: { kind: 'human' } }, 'prompt: <div>pasted</div>'],
    ['The build is green.', { origin: { kind: 'peer' } }, 'note: The build is green.'],
    ['Stop hook feedback:\nTests fail.', {}, 'note: Stop hook feedback:\nTests fail.'],
  ])('%j is read for what it is', async (text, more, expected) => {
    expect((await read(user('a', null, 'one'), user('b', 'a', text, more))).path.at(-1)).toBe(expected);
  });

  test('the editor’s selection is an attachment', async () => {
    const { entries } = await read(user('a', null, '<ide_selection>x = 1</ide_selection> Why?'));
    expect(entries).toMatchObject([{ text: 'Why?', attachments: [{ bytes: Buffer.from('x = 1') }] }]);
  });

  test('text that only the queue records is kept, once', async () => {
    const queued = [
      { type: 'queue-operation', operation: 'enqueue', content: 'also' },
      { type: 'queue-operation', operation: 'remove' },
    ];
    const attached = line('attachment', 'b', 'a', { attachment: { type: 'queued_command', prompt: 'also' } });
    expect((await read(user('a', null, 'one'), ...queued, reply('c', 'a', 'both'))).path).toEqual([
      'prompt: one',
      'note: also',
      'reply: both',
    ]);
    expect((await read(user('a', null, 'one'), ...queued, attached, reply('c', 'b', 'both'))).path).toEqual([
      'prompt: one',
      'prompt: also',
      'reply: both',
    ]);
  });

  test('queued prompts, shell commands, interruptions and failures', async () => {
    const { entries } = await read(
      user('a', null, '<bash-input>ls</bash-input>'),
      line('attachment', 'b', 'a', {
        attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'also' },
      }),
      user('c', 'b', [
        { type: 'text', text: '[Request interrupted by user]' },
        { type: 'text', text: 'instead' },
      ]),
      reply('d', 'c', 'API Error: 529', 'm', { isApiErrorMessage: true }),
    );
    expect(entries).toMatchObject([
      { type: 'note' },
      { type: 'prompt', text: 'also' },
      { type: 'reply', status: 'interrupted' },
      { type: 'prompt', text: 'instead' },
      { type: 'reply', status: 'failed', error: 'API Error: 529', parentId: entries[3].id },
    ]);
  });
});

test.each([
  [
    [
      { type: 'custom-title', customTitle: 'Mine' },
      { type: 'ai-title', aiTitle: 'Its' },
    ],
    'Mine',
  ],
  [
    [
      { type: 'summary', summary: 'Here', leafUuid: 'a' },
      { type: 'summary', summary: 'Elsewhere', leafUuid: 'z' },
    ],
    'Here',
  ],
])('the right title is chosen: %#', async (lines, title) => {
  expect((await read(...lines, user('a', null, 'one'))).title).toBe(title);
});

describe('subagents', () => {
  const side = { isSidechain: true, agentId: 'x1' };
  const work = [user('s1', null, 'count', side), reply('s2', 's1', 'three', 'm', side)];
  const steps = [
    { role: 'prompt', text: 'count' },
    { role: 'reply', text: 'three' },
  ];
  const start = [user('a', null, 'go'), reply('b', 'a', call('1', 'Task', { prompt: 'count' }))];

  test('inline work folds under its call', async () => {
    const { entries } = await read(...start, ...work, result('c', 'b', '1'));
    expect(entries.map(({ subagent }) => subagent)).toEqual([undefined, undefined, steps]);
  });

  test.each([
    ['x1', `${SESSION}/subagents/agent-x1.jsonl`, steps],
    ['x1', 'agent-x1.jsonl', steps],
    ['x/../elsewhere', 'elsewhere.jsonl', undefined],
  ])('the id %s and the file %s', async (agentId, name, expected) => {
    const folder = scratchFolder();
    writeFixture(jsonLines(...work), join(folder, name));
    const lines = jsonLines(...start, result('c', 'b', '1', { toolUseResult: { agentId } }));
    const { entries, skipped } = await readFixture(lines, join(folder, 'copy.jsonl'));
    expect(entries[2].subagent).toEqual(expected);
    expect(skipped).toHaveLength(expected ? 0 : 1);
  });

  test('a side file by itself is a session with an id of its own', async () => {
    expect(await read(...work)).toMatchObject({
      id: 'agent-x1',
      parentId: SESSION,
      path: ['prompt: count', 'reply: three'],
    });
  });
});

test.each([
  'Operation stopped by hook: The gate is shut.',
  'Operation stopped by hook',
  'Execution stopped by PreToolUse hook: The gate is shut.',
  'UserPromptSubmit operation blocked by hook:\n[gate.sh]: shut',
  'SubagentStop hook feedback:\nGo on.',
  'PostToolUse:Bash hook stopped continuation: shut',
])('a hook’s notice is no turn, unless a person typed it: %j', async (notice) => {
  const typesWith = async (more) =>
    (
      await read(
        user('a', null, 'go'),
        user('b', 'a', notice, more),
        user('c', 'b', 'go!'),
        reply('d', 'c', 'ok'),
      )
    ).entries.map(({ type }) => type);
  expect(await typesWith({})).toEqual(['prompt', 'note', 'prompt', 'reply']);
  expect(await typesWith({ origin: { kind: 'human' } })).toEqual(['prompt', 'prompt', 'prompt', 'reply']);
});
