import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { jsonLines, readConversations, readFixture, scratchFolder, writeFixture } from './fixtures';

const turnLog = (...records) =>
  jsonLines(
    ...[['session_started', { id: 's1', workspace_root: '/w', preferences: { model: 'm' } }], ...records].map(
      ([kind, payload], index) => ({
        schema_version: 1,
        log_generation: 'g1',
        seq: index + 1,
        kind,
        payload,
      }),
    ),
  );
const turn = (text, more = {}) => ({ kind: 'assistant', user: { text }, assistant: `re ${text}`, ...more });
const committed = (...args) => ['history_turn_committed', { turn: turn(...args) }];
const replacement = (...history) => {
  const bytes = Buffer.from(JSON.stringify({ history }));
  const chunk = (part) => ['state_replacement_chunk', { base64: part.toString('base64') }];
  return [
    ['state_replacement_started', {}],
    chunk(bytes.subarray(0, 7)),
    chunk(bytes.subarray(7)),
    ['state_replacement_committed', {}],
  ];
};
const conversationLog = (...events) =>
  jsonLines(
    ...events.map((event, index) => ({
      schema_version: 3,
      seq: index + 1,
      timestamp_ms: 1_780_000_000_000,
      event,
    })),
  );

describe('the turn log', () => {
  test('a turn is its prompt, its tool steps and its last words', async () => {
    const step = {
      tool_calls: [{ id: 'c1', name: 'read_file', arguments_json: '{}' }],
      tool_results: [{ tool_call_id: 'c1', status: 'failure', output: { encoding: 'base64', data: 'bm8=' } }],
    };
    const more = { kind: 'interrupted', terminal_reason: 'failed', execution: { tool_steps: [step] } };
    const chat = await readFixture(turnLog(committed('a', more)));
    expect(chat).toMatchObject({ agent: 'fx', id: 's1', workspace: '/w' });
    expect(chat.path).toEqual(['prompt: a', 'reply: ', 'tool_result: no', 'reply: re a']);
    expect(chat.entries.slice(2)).toMatchObject([{ isError: true }, { status: 'failed', model: 'm' }]);
  });

  test('a replacement counts once it is committed, and what it drops is a branch', async () => {
    const records = [committed('a'), committed('b'), ...replacement(turn('a'), turn('c'))];
    expect((await readFixture(turnLog(...records.slice(0, -1)))).path.at(-1)).toBe('reply: re b');
    const chat = await readFixture(turnLog(...records));
    expect(chat.path).toEqual(['prompt: a', 'reply: re a', 'prompt: c', 'reply: re c']);
    expect(chat.entries).toHaveLength(6);
  });

  test('a replacement with a summary is a compaction', async () => {
    const summary = { kind: 'compacted_summary', summary: 'So far' };
    const { entries } = await readFixture(
      turnLog(committed('a'), committed('b'), ...replacement(summary, turn('b'))),
    );
    expect(entries.slice(4)).toMatchObject([
      { type: 'compaction', text: 'So far', firstKeptId: entries[2].id },
    ]);
  });

  test('what lies past the commit mark is left out', async () => {
    const folder = scratchFolder();
    writeFixture({ through_seq: 2 }, join(folder, 'commit.g1.json'));
    const chat = await readFixture(turnLog(committed('a'), committed('b')), join(folder, 'events.jsonl'));
    expect(chat.path).toEqual(['prompt: a', 'reply: re a']);
  });
});

test('the conversation log has steering, checkpoints and interruptions', async () => {
  const first = { user: { text: 'a' } };
  const chat = await readFixture(
    conversationLog(
      first,
      { tool_call: { call_id: 'c1', tool_name: 'read_file', arguments_json: '{}' } },
      { tool_result: { call_id: 'c1', status: 'success', preview: 'milk' } },
      { turn_completed: {} },
      { steering: { text: 'b' } },
      { context_checkpoint: { covers_through_seq: 4, summary: 'So far' } },
      { interrupted: { reason: 'cancelled', partial_text: 'half' } },
    ),
  );
  expect(chat.path).toEqual([
    'prompt: a',
    'reply: ',
    'tool_result: milk',
    'prompt: b',
    'compaction: So far',
    'reply: half',
  ]);
  expect(chat.entries.slice(4)).toMatchObject([
    { firstKeptId: chat.entries[3].id },
    { status: 'interrupted' },
  ]);
  expect((await readFixture(conversationLog(first))).id).toBe(chat.id);
});

test('the finder lists both layouts under the ids that the reader gives', async () => {
  const home = scratchFolder();
  const put = (content, ...path) => writeFixture(content, join(home, '.fx', 'sessions', ...path));
  put(turnLog(committed('a')), 'old', 'events.jsonl');
  put({ workspace_root: home }, 'old', 'session.json');
  put({ title: 'Old' }, 'old', 'display.json');
  put(conversationLog({ user: { text: 'New' } }), 'new', 'events.jsonl');
  put({ workspace_root: home }, 'new', 'session.json');
  put('', 'v2', 'store');

  const found = await findSessions({ workspace: home, home, env: {} });
  expect(found.map(({ title }) => title).sort()).toEqual(['New', 'Old']);
  for (const { id, path } of found) expect(await readConversations(path)).toMatchObject([{ id }]);
});

test('an unknown first record does not hide the log', async () => {
  const chat = await readFixture(jsonLines({ seq: null }) + turnLog(committed('a')));
  expect(chat).toMatchObject({ id: 's1', path: ['prompt: a', 'reply: re a'] });
});
