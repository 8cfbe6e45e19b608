// Cursor's transcripts have no ids, times or tool results.
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import * as z from 'zod';
import { joinTexts } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { fits, kindOf, maybeText } from '../common/schemas';
import { fingerprint, skipped, type Step, Thread, unread } from '../common/thread';
import { toolCall } from '../common/tool-calls';
import type { ImportEvent, Reader, SourceFile } from '../reader';
import { workspaceOf } from './folders';

const block = z.object({ type: z.string(), text: maybeText, name: maybeText, input: z.unknown().optional() });
const message = z.object({
  type: z.undefined().optional(),
  role: z.enum(['user', 'assistant']),
  message: z.object({ content: z.array(block) }),
});

const QUERY = /<user_query>([^]*)<\/user_query>/;
const HIDDEN_REASONING = /\s*^\[REDACTED\]$/gm;
const BOOKKEEPING = /^(turn_ended|metadata)$/;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export const cursorReader: Reader = {
  agent: 'cursor',
  recognises: ({ records }) => records.some((record) => fits(message, record)),

  async *read(file) {
    const id = sessionIdOf(file.path, (await file.sample()).records);
    const time = (await stat(file.path)).mtimeMs;
    yield { type: 'conversation', id, time, workspace: await workspaceOf(file.path) };
    yield* readMessages(file, new Thread());
  },

  readOn: (file, state) => readMessages(file, Thread.resumed(state)),
};

/** A copy under a name of the user's has only its first message to be known by. */
export function sessionIdOf(path: string, [first]: unknown[]): string {
  const name = basename(path, '.jsonl');
  return UUID.test(name) ? name : `${name}-${fingerprint(first)}`;
}

async function* readMessages(file: SourceFile, thread: Thread): AsyncGenerator<ImportEvent> {
  const time = Math.round((await stat(file.path)).mtimeMs);
  for await (const { value, line } of file.records()) {
    const steps = stepsIn(value, line).map((step) =>
      step.type === 'prompt' ? { ...step, state: thread.state } : step,
    );
    yield* thread.add('', steps, { time, line });
  }
}

export function stepsIn(value: unknown, line: number): Step[] {
  const said = message.safeParse(value).data;
  if (!said) return BOOKKEEPING.test(kindOf(value)) ? [] : [unread(kindOf(value))];
  const { content } = said.message;
  const text = joinTexts(content.map((block) => (block.type === 'text' ? (block.text ?? '') : '')));
  const toolCalls = content
    .filter(({ type }) => type === 'tool_use')
    .map(({ name = 'tool', input }, index) => toolCall(`call_${line}_${index}`, name, input));
  const draft: Draft =
    said.role === 'user'
      ? { type: 'prompt', text: (QUERY.exec(text)?.[1] ?? text).trim() }
      : replyOf({ texts: [text.replace(HIDDEN_REASONING, '').trim()], toolCalls });
  const unknown = content.filter(({ type }) => type !== 'text' && type !== 'tool_use');
  return [...unknown.map(({ type }) => skipped(`${type} block`)), draft];
}
