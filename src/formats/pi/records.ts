import * as z from 'zod';
import { fromText } from '../common/attachments';
import { joinTexts, readBlocks, readOutput } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { maybe, maybeText, maybeTime } from '../common/schemas';
import { dollars, tokens, usageOf } from '../common/usage';
import { attributeOf, unwrapLeading } from '../common/wrappers';
import { noteIn } from '../hand-back/notes';
import { originMark } from '../hand-back/origin';
import type { ForeignAttachment } from '../reader';

export const piHeader = z.object({
  type: z.literal('session'),
  id: z.string(),
  version: maybe(z.number()),
  timestamp: maybeTime,
  cwd: maybeText,
  parentSession: maybeText,
  branchedFrom: maybeText,
  coppice: originMark,
});

const usage = z
  .object({
    input: tokens,
    output: tokens,
    cacheRead: tokens,
    cacheWrite: tokens,
    cost: maybe(z.object({ total: dollars })),
  })
  .transform((used) => usageOf(used.input + used.cacheRead + used.cacheWrite, used.output, used.cost?.total));

const message = z.object({
  role: z.string(),
  content: z.unknown().optional(),
  model: maybeText,
  usage: maybe(usage),
  stopReason: maybeText,
  errorMessage: maybeText,
  toolCallId: maybeText,
  isError: maybe(z.boolean()),
  command: maybeText,
  output: maybeText,
  excludeFromContext: maybe(z.boolean()),
  display: maybe(z.boolean()),
});

export const piRecord = z.object({
  type: z.string(),
  id: maybeText,
  parentId: maybe(z.string().nullable()),
  timestamp: maybeTime,
  message: maybe(message),
  content: z.unknown().optional(),
  display: maybe(z.boolean()),
  summary: maybeText,
  /** Of a request that gave no reply, such as one for a summary. */
  usage: maybe(usage),
  firstKeptEntryId: maybeText,
  firstKeptEntryIndex: maybe(z.number()),
  fromId: maybeText,
  targetId: maybeText,
  label: maybeText,
  name: maybeText,
});

export type PiRecord = z.infer<typeof piRecord>;

const STATUSES = new Map<string | undefined, 'interrupted' | 'failed'>([
  ['aborted', 'interrupted'],
  ['error', 'failed'],
]);

/** The entry that a message stands for. The system prompt and hidden messages stand for none. */
export function draftOf(record: PiRecord): { draft?: Draft; skipped: string[] } {
  const said: z.infer<typeof message> | undefined =
    record.type === 'custom_message' ? { ...record, role: 'custom' } : record.message;
  if (said?.role === 'toolResult') {
    const { toolCallId: callId = '', isError, content } = said;
    return { draft: { type: 'tool_result', callId, isError, ...readOutput(content) }, skipped: [] };
  }

  const content = readBlocks(said?.content);
  const { attachments, skipped } = content;
  const text = joinTexts(content.texts);
  switch (said?.role) {
    case 'user':
      return { draft: promptOf(text, attachments), skipped };
    case 'assistant': {
      const status = STATUSES.get(said.stopReason);
      const error = status === 'failed' ? said.errorMessage : undefined;
      return { draft: { ...replyOf(content), model: said.model, usage: said.usage, status, error }, skipped };
    }
    case 'bashExecution':
      if (said.excludeFromContext) return { skipped: [] };
      return { draft: { type: 'note', text: `$ ${said.command ?? ''}\n${said.output ?? ''}` }, skipped };
    case 'custom':
    case 'hookMessage':
      return said.display
        ? { draft: { type: 'note', text: noteIn(content.texts) ?? text, attachments }, skipped }
        : { skipped: [] };
    case 'system':
      return { skipped: [] };
    default:
      return { skipped: [`${said?.role ?? 'unreadable'} message`] };
  }
}

/** pi stores a skill, and the files named on its command line, expanded in front of what was typed. */
function promptOf(whole: string, images: ForeignAttachment[]): Draft {
  const { wrapped, rest } = unwrapLeading(whole, /^(skill|file)$/);
  const expanded = wrapped.map((part) => ({ ...part, name: attributeOf(part, 'name') ?? '' }));
  if (expanded.some(({ name }) => !name)) return { type: 'prompt', text: whole, attachments: images };
  const typed = expanded.map(({ tag, name }) => (tag === 'skill' ? `/skill:${name}` : `@${name}`));
  const texts = expanded.filter(({ text }) => text).map(({ text, name }) => fromText(text, name));
  return {
    type: 'prompt',
    text: [...typed, rest].filter(Boolean).join(' '),
    attachments: [...images, ...texts],
  };
}
