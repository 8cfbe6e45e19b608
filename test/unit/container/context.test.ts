import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextAt } from '../../../src/engine/model-context/path';
import type { ModelMessage } from '../../../src/agents/builtin/model';
import {
  entry,
  fork,
  HEADER,
  lines,
  openJournal,
  prompt,
  reply,
  said,
  scratchStore,
} from '../../support/sessions';
import { BLOBS, journals } from './journals';

/** The rules that providers answer with a 400, written apart from the code that keeps them. */
function refusalsOf(messages: ModelMessage[]): string[] {
  const refusals: string[] = [];
  const demand = (holds: unknown, rule: string) => void (holds || refusals.push(rule));
  const used = new Set<string>();
  const waiting = new Set<string>();
  demand(messages.length === 0 || messages[0].role === 'user', 'a user speaks first');
  for (const message of messages) {
    demand(message.text.isWellFormed(), 'text is well-formed');
    if (message.role === 'tool') demand(waiting.delete(message.callId), 'a result answers a waiting call');
    else demand(waiting.size === 0, 'results follow their calls at once');
    const extras =
      message.role === 'user' ? message.attachments : message.role === 'assistant' ? message.toolCalls : [];
    demand(message.text.trim() || extras.length > 0, 'no message is empty');
    for (const call of message.role === 'assistant' ? message.toolCalls : []) {
      demand(/^[\w-]{1,40}$/.test(call.id) && !used.has(call.id), 'call ids are plain, short and unique');
      demand(/^[\w-]{1,64}$/.test(call.name), 'tool names are plain and short');
      const input = JSON.parse(call.arguments);
      demand(input?.constructor === Object, 'arguments are an object');
      demand(Object.values(input).join().isWellFormed(), 'arguments are well-formed');
      used.add(call.id);
      waiting.add(call.id);
    }
  }
  demand(waiting.size === 0, 'every call has a result');
  return refusals;
}

test('at every entry the context is one that a provider accepts, and a fork there has the same', async () => {
  const store = scratchStore();
  await fc.assert(
    fc.asyncProperty(journals, fc.nat(), async (journal, pick) => {
      const session = await openJournal(journal, store);
      try {
        for (const bytes of BLOBS) await session.blobs.put(bytes);
        const ids = [null, ...session.tree.allNodes().map(({ head }) => head.id)];
        for (const id of ids) expect(refusalsOf(await contextAt(session, id))).toEqual([]);

        const at = ids[pick % ids.length];
        const copy = await fork(store, session, at);
        await store.close(copy);
        await store.using(copy.id, async (reopened) => {
          expect(reopened.warnings).toEqual([]);
          expect(await contextAt(reopened, reopened.tree.leafId)).toEqual(await contextAt(session, at));
        });
      } finally {
        await store.close(session);
      }
    }),
  );
});

test('a compaction applies only to paths that pass through it', async () => {
  const compaction = entry('compaction', 's', 'd', {
    preview: 'short',
    firstKeptId: 'c',
    body: { text: 'short' },
  });
  const turns = [prompt('a', null), reply('b', 'a'), prompt('c', 'b'), reply('d', 'c')];
  const session = await openJournal(lines(HEADER, ...turns, compaction, prompt('e', 's'), prompt('f', 'd')));
  expect(await said(session, 'e')).toEqual([expect.stringMatching(/summarised:\n\nshort$/), 'c', 'd', 'e']);
  expect(await said(session, 'f')).toEqual(['a', 'b', 'c', 'd', 'f']);
});

test('another agent’s tool calls reach the model as text, their results in one message', async () => {
  const source = { agent: 'pi', id: '1' };
  const toolCalls = [{ id: 'call', name: 'bash', arguments: '{"command":"ls"}' }];
  const session = await openJournal(
    lines(
      HEADER,
      prompt('a', null),
      entry('reply', 'b', 'a', { body: { text: '', toolCalls, source } }),
      entry('tool_result', 'c', 'b', { body: { text: 'src', callId: 'call', source } }),
      entry('tool_result', 'd', 'c', { body: { text: 'gone', isError: true, source } }),
      prompt('e', 'd'),
    ),
  );
  expect((await contextAt(session, 'e')).slice(1)).toEqual([
    { role: 'assistant', text: '[Called the tool bash with {"command":"ls"}]', toolCalls: [] },
    { role: 'user', text: '[Tool result]\nsrc\n\n[Tool error]\ngone', attachments: [] },
    { role: 'user', text: 'e', attachments: [] },
  ]);
});
