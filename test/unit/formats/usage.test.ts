import { expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { scratchStore } from '../../support/sessions';
import { claude, codex, pi } from './agent-records';
import { jsonLines, writeFixture } from './fixtures';

function claudeReply(uuid, parent, block, id, input_tokens, output_tokens) {
  const line = claude.reply(uuid, parent, block, id);
  const usage = { input_tokens, cache_read_input_tokens: 5, cache_creation_input_tokens: 2, output_tokens };
  return { ...line, message: { ...line.message, usage } };
}

const CLAUDE = [
  claude.user('a', null, 'go'),
  claudeReply('b', 'a', claude.call('1'), 'm', 10, 1),
  claude.result('c', 'b', '1'),
  claudeReply('d', 'b', claude.call('2'), 'm', 10, 9),
  claude.result('e', 'd', '2'),
  claudeReply('f', 'e', 'A gateway repeats the id.', 'm', 30, 4),
];
const counted = (total_tokens, input_tokens, output_tokens) =>
  codex.event('token_count', {
    info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens, output_tokens } },
  });
const spent = { cost: 0.5, tokens: { input: 10, output: 3, reasoning: 6, cache: { read: 5, write: 2 } } };
const fxTurn = (seq, total_input_tokens, total_output_tokens) => ({
  log_generation: 'g',
  seq,
  kind: 'history_turn_committed',
  payload: {
    turn: { kind: 'assistant', user: { text: 'go' }, assistant: 'gone' },
    total_input_tokens,
    total_output_tokens,
  },
});

const [FIRST, SECOND] = [
  { input: 17, output: 9 },
  { input: 37, output: 4 },
];
const PRICED = { ...FIRST, cost: 0.5 };

async function usageIn(content, store = scratchStore()) {
  const [{ id }] = await importFile(store, writeFixture(content));
  return store.using(id, async ({ tree }) => tree.allNodes().flatMap(({ head }) => head.usage ?? []));
}

test.each([
  ['Claude Code', jsonLines(...CLAUDE), [FIRST, SECOND]],
  [
    'Codex',
    jsonLines(
      codex.meta('t'),
      ...codex.turn('one'),
      codex.item('function_call', { call_id: '1' }),
      codex.item('function_call_output', { call_id: '1' }),
      counted(26, 17, 9),
      codex.message('assistant', 'done'),
      counted(26, 17, 9),
      counted(67, 37, 4),
    ),
    [FIRST, SECOND],
  ],
  [
    'pi',
    jsonLines(
      pi.header(),
      pi.say('a', null, 'user', 'go'),
      pi.say('b', 'a', 'assistant', 'gone', {
        usage: { input: 10, cacheRead: 5, cacheWrite: 2, output: 9, cost: { total: 0.5 } },
      }),
      pi.say('c', 'b', 'assistant', 'untold', { usage: { input: 0, output: 0, cost: { total: 0 } } }),
    ),
    [PRICED],
  ],
  [
    'Gemini CLI',
    jsonLines(
      { sessionId: 's', projectHash: 'h' },
      { id: 'a', type: 'user', content: 'go' },
      ...[[], [{ id: '1', name: 'read' }]].map((toolCalls) => ({
        id: 'b',
        type: 'gemini',
        content: 'gone',
        toolCalls,
        tokens: { input: 17, cached: 5, output: 3, thoughts: 6 },
      })),
    ),
    [FIRST],
  ],
  [
    'opencode 1',
    {
      info: { id: 'ses_1' },
      messages: [{ info: { id: 'a', role: 'assistant', ...spent }, parts: [{ type: 'text', text: 'a' }] }],
    },
    [PRICED],
  ],
  [
    'opencode 2',
    {
      info: { id: 'ses_1' },
      messages: [
        {
          id: 'a',
          type: 'assistant',
          ...spent,
          content: ['reasoning', 'text'].map((type) => ({ type, text: 'a' })),
        },
      ],
    },
    [PRICED],
  ],
  [
    'Cline',
    [
      { role: 'user', content: 'go' },
      {
        role: 'assistant',
        content: 'gone',
        metrics: { inputTokens: 17, cacheReadTokens: 5, outputTokens: 9, cost: 0.5 },
      },
    ],
    [PRICED],
  ],
  [
    'VS Code Chat',
    {
      sessionId: 's',
      requests: [
        {
          message: 'go',
          response: [{ value: 'gone' }],
          isCanceled: true,
          result: { usage: { promptTokens: 17, completionTokens: 9 } },
        },
      ],
    },
    [FIRST],
  ],
  ['fx', jsonLines(fxTurn(1, 17, 9), fxTurn(2, 54, 13)), [FIRST, SECOND]],
])('the tokens and cost in %s are counted once for each request', async (_, content, usage) => {
  expect(await usageIn(content)).toEqual(usage);
});

test('a request that was imported half way is still counted once', async () => {
  const store = scratchStore();
  expect(await usageIn(jsonLines(...CLAUDE.slice(0, 2)), store)).toEqual([{ input: 17, output: 1 }]);
  expect(await usageIn(jsonLines(...CLAUDE), store)).toEqual([FIRST, SECOND]);
});

const opencode = (...messages) => ({
  info: { id: 'ses_1' },
  messages: messages.map(([info, ...parts], index) => ({ info: { id: `m${index}`, ...info }, parts })),
});
const words = { type: 'text', text: 'words' };
const [asked, answered] = [{ role: 'user' }, { role: 'assistant', ...spent }];
const piSpent = { usage: { input: 17, output: 9, cost: { total: 0.5 } } };
const copilot = (type, data) => ({ type, id: type, data });
const TWICE = { input: 34, output: 18 };

test.each([
  [
    'opencode 1, a compaction',
    opencode(
      [asked, words],
      [answered, words],
      [asked, { type: 'compaction' }],
      [{ ...answered, summary: true }, words],
    ),
    [{ ...TWICE, cost: 1 }],
  ],
  [
    'opencode 1, an empty answer before the real one',
    opencode([asked, words], [answered, words], [asked, words], [answered], [answered, words]),
    [PRICED, { ...TWICE, cost: 1 }],
  ],
  [
    'opencode 2, a compaction',
    {
      info: { id: 'ses_1' },
      messages: [
        { id: 'a', type: 'assistant', ...spent, content: [words] },
        { id: 'b', type: 'compaction', ...spent, summary: 'So far' },
      ],
    },
    [{ ...TWICE, cost: 1 }],
  ],
  [
    'pi, a compaction',
    jsonLines(pi.header(), pi.say('a', null, 'user', 'go'), pi.say('b', 'a', 'assistant', 'gone', piSpent), {
      type: 'compaction',
      id: 'c',
      parentId: 'b',
      summary: 'So far',
      ...piSpent,
    }),
    [{ ...TWICE, cost: 1 }],
  ],
  [
    'Codex, a compaction',
    jsonLines(
      codex.meta('t'),
      ...codex.turn('one'),
      counted(26, 17, 9),
      counted(52, 17, 9),
      codex.record('compacted', { message: 'So far' }),
    ),
    [TWICE],
  ],
  [
    'Copilot CLI, a compaction',
    jsonLines(
      copilot('session.start', { sessionId: 's' }),
      copilot('user.message', { content: 'go' }),
      copilot('assistant.message', { content: 'gone', inputTokens: 17, outputTokens: 9 }),
      copilot('session.compaction_complete', {
        success: true,
        summaryContent: 'So far',
        compactionTokensUsed: { inputTokens: 17, outputTokens: 9 },
      }),
    ),
    [TWICE],
  ],
])('a request that gave no reply still counts: %s', async (_, content, usage) => {
  expect(await usageIn(content)).toEqual(usage);
});
