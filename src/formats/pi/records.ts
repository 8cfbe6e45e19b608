import * as z from 'zod';
import { joinTexts, readBlocks, readOutput } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { maybe, maybeText, maybeTime } from '../common/schemas';
import { originMark } from '../hand-back/origin';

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

const message = z.object({
  role: z.string(),
  content: z.unknown().optional(),
  model: maybeText,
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
      return { draft: { type: 'prompt', text, attachments }, skipped };
    case 'assistant': {
      const status = STATUSES.get(said.stopReason);
      const error = status === 'failed' ? said.errorMessage : undefined;
      return { draft: { ...replyOf(content), model: said.model, status, error }, skipped };
    }
    case 'bashExecution':
      if (said.excludeFromContext) return { skipped: ['shell command kept from the model'] };
      return { draft: { type: 'note', text: `$ ${said.command ?? ''}\n${said.output ?? ''}` }, skipped };
    case 'custom':
    case 'hookMessage':
      return said.display ? { draft: { type: 'note', text, attachments }, skipped } : { skipped: [] };
    case 'system':
      return { skipped: [] };
    default:
      return { skipped: [`${said?.role ?? 'unreadable'} message`] };
  }
}
