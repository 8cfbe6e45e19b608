// The conversations of a Claude.ai data export.
import * as z from 'zod';
import { fromText } from '../common/attachments';
import { joinTexts, readBlocks } from '../common/blocks';
import { conversationsIn, holdsConversations, items } from '../common/documents';
import { growTree, type LinkedRecord } from '../common/linked-records';
import { kindOf, listOf, maybeText, maybeTime } from '../common/schemas';
import { replySteps } from '../common/steps';
import { skipped, type Step, unread } from '../common/thread';
import type { Reader } from '../reader';

const message = z.object({
  uuid: z.string(),
  sender: z.enum(['human', 'assistant']),
  parent_message_uuid: maybeText,
  created_at: maybeTime,
  stop_reason: maybeText,
  text: z.string().catch(''),
  content: items.catch([]),
  attachments: listOf(z.object({ file_name: maybeText, extracted_content: z.string().min(1) })),
  files: items.catch([]),
});
type Message = z.infer<typeof message>;

const conversation = z.object({
  uuid: z.string(),
  name: maybeText,
  model: maybeText,
  created_at: maybeTime,
  current_leaf_message_uuid: maybeText,
  chat_messages: items,
});

const NO_PARENT = /^00000000-0000-/;

export const claudeAiReader: Reader = {
  agent: 'claude-ai',
  readsAccounts: true,
  recognises: (sample) => holdsConversations(sample, z.object({ chat_messages: items })),

  async *read(file) {
    for await (const value of conversationsIn(file)) {
      const next = conversation.safeParse(value).data;
      if (!next) {
        yield skipped('unreadable conversation');
        continue;
      }
      yield { type: 'conversation', id: next.uuid, time: next.created_at };
      if (next.name) yield { type: 'title', title: next.name };
      const messages = listOf(message).parse(next.chat_messages);
      for (let lost = messages.length; lost < next.chat_messages.length; lost++)
        yield unread('unknown message');
      yield* growTree(recordsOf(messages, next.model), next.current_leaf_message_uuid);
    }
  },
};

/** Older exports name no parents, and then the order is the chain. */
function recordsOf(messages: Message[], model: string | undefined): LinkedRecord[] {
  const records = messages.map((message, index): LinkedRecord => {
    const parent = message.parent_message_uuid ?? messages[index - 1]?.uuid;
    return {
      id: message.uuid,
      parentId: parent === undefined || NO_PARENT.test(parent) ? null : parent,
      time: message.created_at,
      steps: () => (message.sender === 'human' ? promptSteps(message) : answerSteps(message, model)),
    };
  });
  const isTree = messages.some((message) => message.parent_message_uuid);
  return isTree ? records.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)) : records;
}

function promptSteps({ content, text, attachments, files }: Message): Step[] {
  const blocks = readBlocks(content);
  const pasted = attachments.map((file) => fromText(file.extracted_content, file.file_name || 'pasted.txt'));
  return [
    {
      type: 'prompt',
      text: joinTexts(blocks.texts) || text || (files.length > 0 && pasted.length === 0 ? '[File]' : ''),
      attachments: [...blocks.attachments, ...pasted],
    },
    ...blocks.skipped.map(skipped),
    ...files.map(() => skipped('file kept outside the export')),
  ];
}

/** Calls and their results sit in one message, often without ids, so they are paired in order. */
function answerSteps({ uuid, content, text, stop_reason }: Message, model: string | undefined): Step[] {
  const rounds: unknown[][] = [[]];
  for (const block of content) {
    rounds.at(-1)?.push(block);
    if (kindOf(block) === 'tool_result') rounds.push([]);
  }
  const unanswered: string[] = [];
  let calls = 0;
  const steps = rounds.map(readBlocks).flatMap((round) => {
    for (const call of round.toolCalls) unanswered.push((call.id ||= `${uuid}-${++calls}`));
    for (const result of round.results) {
      const oldest = unanswered.shift() ?? '';
      result.callId ||= oldest;
    }
    return replySteps(round, { model });
  });
  const isBlank = !steps.some(
    (step) => step.type === 'reply' && (step.text || step.reasoning || step.toolCalls?.length),
  );
  const status = stop_reason === 'user_canceled' ? 'interrupted' : undefined;
  return [...steps, { type: 'reply', text: isBlank ? text : '', model, status }];
}
