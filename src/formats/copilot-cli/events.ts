import * as z from 'zod';
import { joinTexts } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { listOf, maybe, maybeText, maybeTime } from '../common/schemas';
import { toolCall } from '../common/tool-calls';
import { tokens, usageOf } from '../common/usage';
import { unwrapLeading } from '../common/wrappers';

export const copilotEvent = z.object({
  type: z.string(),
  id: maybeText,
  timestamp: maybeTime,
  /** The call that started the subagent whose event this is. */
  agentId: maybeText,
  data: z.object({
    sessionId: maybeText,
    context: maybe(z.object({ cwd: maybeText })),
    content: maybeText,
    title: maybeText,
    model: maybeText,
    reasoningText: maybeText,
    inputTokens: tokens,
    outputTokens: tokens,
    toolRequests: listOf(
      z.object({ toolCallId: z.string(), name: z.string(), arguments: z.unknown().optional() }),
    ),
    toolCallId: maybeText,
    parentToolCallId: maybeText,
    success: maybe(z.boolean()),
    result: maybe(z.object({ content: maybeText })),
    error: maybe(z.object({ message: maybeText })),
    summaryContent: maybeText,
    compactionTokensUsed: maybe(
      z
        .object({ inputTokens: tokens, outputTokens: tokens })
        .transform((used) => usageOf(used.inputTokens, used.outputTokens)),
    ),
    message: maybeText,
  }),
});
export type CopilotEvent = z.infer<typeof copilotEvent>;

export const BOOKKEEPING =
  /^(system\.message|tool\.execution_\w+|(assistant|subagent|session|hook|permission|skill|model)\..+)$/;
const INJECTED = /^(skill-context|system_notification|system_reminder|reminder|current_datetime)$/;

/** Undefined for an event that is no part of the conversation. */
export function draftsOf({ type, data }: CopilotEvent): Draft[] | undefined {
  const { content = '', toolCallId: callId, summaryContent } = data;
  switch (type) {
    case 'user.message': {
      const { rest } = unwrapLeading(content, INJECTED);
      if (rest.trim()) return [{ type: 'prompt', text: rest }];
      return content.trim() ? [{ type: 'note', text: content }] : [];
    }
    case 'system.notification':
      return [{ type: 'note', text: content }];
    case 'assistant.message': {
      const toolCalls = data.toolRequests.map((call) => toolCall(call.toolCallId, call.name, call.arguments));
      const reply = replyOf({ texts: [content], reasoning: data.reasoningText, toolCalls });
      return [{ ...reply, model: data.model, usage: usageOf(data.inputTokens, data.outputTokens) }];
    }
    case 'tool.execution_complete': {
      const text = joinTexts([data.result?.content ?? '', data.error?.message ?? '']);
      return callId ? [{ type: 'tool_result', callId, text, isError: data.success === false }] : [];
    }
    case 'session.compaction_complete':
      return data.success && summaryContent
        ? [{ type: 'compaction', text: summaryContent, firstKeptId: null }]
        : [];
    case 'session.error':
      return [{ type: 'reply', text: '', status: 'failed', error: data.message ?? data.error?.message }];
    case 'abort':
      return [{ type: 'reply', text: '', status: 'interrupted' }];
    default:
      return undefined;
  }
}
