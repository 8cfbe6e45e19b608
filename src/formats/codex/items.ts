// Items are what the model sees.
import * as z from 'zod';
import { parseJson } from '../../tree/json';
import { fromDataUrl } from '../common/attachments';
import { joinTexts } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { maybe, maybeText } from '../common/schemas';
import { toolCall } from '../common/tool-calls';
import type { ForeignAttachment } from '../reader';
import { parts } from './records';

const anything = z.unknown().optional();

export const item = z.object({
  type: z.string().catch('unknown'),
  role: maybeText,
  content: parts,
  summary: parts,
  id: maybeText,
  call_id: maybeText,
  name: maybeText,
  arguments: anything,
  input: anything,
  action: anything,
  output: anything,
  tools: anything,
  result: maybeText,
  revised_prompt: maybeText,
});
export type Item = z.infer<typeof item>;

type Parts = Item['content'];

export const textsOf = (content: Parts): string[] => content.flatMap(({ text }) => text ?? []);

export const imagesOf = (content: Parts): ForeignAttachment[] =>
  content.flatMap(({ image_url: url }) => (url && fromDataUrl(url)) || []);

/** Any item but a user's or developer's message. `fallbackId` is for a call that the provider ran itself. */
export function draftOf(item: Item, fallbackId: string): Draft | undefined {
  const { type, content, call_id: callId = item.id ?? fallbackId } = item;
  if (type === 'message') return replyOf({ texts: textsOf(content) });
  if (type === 'agent_message') return { type: 'note', text: joinTexts(textsOf(content)) };
  if (type === 'reasoning')
    return replyOf({ reasoning: joinTexts(textsOf([...item.summary, ...content])) || undefined });
  if (type.endsWith('_call')) {
    const input = item.arguments ?? item.input ?? item.action ?? item.revised_prompt;
    return replyOf({ toolCalls: [toolCall(callId, item.name ?? type.replace(/_call$/, ''), input)] });
  }
  if (type.endsWith('_output'))
    return { type: 'tool_result', callId, ...outputOf(item.output ?? item.tools) };
  return undefined;
}

const shellOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: maybe(z.number()) }) });
const EXIT_STATUS = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;

function outputOf(output: unknown): { text: string; isError?: boolean; attachments?: ForeignAttachment[] } {
  if (typeof output === 'string') {
    const shell = shellOutput.safeParse(parseJson(output)).data;
    const status = shell?.metadata.exit_code ?? Number(EXIT_STATUS.exec(output.slice(0, 200))?.[1] ?? 0);
    return { text: shell?.output ?? output, ...(status !== 0 && { isError: true }) };
  }
  const content = parts.parse(output);
  const [texts, attachments] = [textsOf(content), imagesOf(content)];
  return {
    text: texts.length + attachments.length > 0 ? texts.join('\n') : JSON.stringify(output ?? ''),
    attachments,
  };
}
