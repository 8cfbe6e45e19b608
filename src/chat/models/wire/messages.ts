import type {
  ChatCompletionContentPart,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ToolCall } from './tool-calls';

export type Content = { type: 'text'; text: string } | { type: 'image'; mimeType: string; data: Uint8Array };
export type Part = Content | ToolCall | { type: 'tool_result'; id: string; content: Content[] };

export interface Message {
  role: 'system' | 'user' | 'assistant';
  parts: Part[];
}

/** Stands in for a missing reply: strict chat templates refuse a prompt that follows anything else. */
const NO_REPLY: ChatCompletionMessageParam = { role: 'assistant', content: '(no reply)' };

export function toWireMessages(messages: Message[]): ChatCompletionMessageParam[] {
  return messages.flatMap(convert).flatMap((message, index, all) => {
    const before = all[index - 1]?.role;
    return message.role === 'user' && (before === 'user' || before === 'tool')
      ? [NO_REPLY, message]
      : [message];
  });
}

const UNSEEN: Content = { type: 'text', text: '[An image, which this model cannot see.]' };

/** One image in the history would make a server refuse every later request to a model that takes none. */
export function withoutImages({ role, parts }: Message): Message {
  const seen = (part: Content): Content => (part.type === 'image' ? UNSEEN : part);
  return {
    role,
    parts: parts.map((part) => {
      if (part.type === 'tool_result') return { ...part, content: part.content.map(seen) };
      return part.type === 'tool_call' ? part : seen(part);
    }),
  };
}

function convert({ role, parts }: Message): ChatCompletionMessageParam[] {
  if (role === 'user') return fromUser(parts);
  const content = textOf(parts, role === 'system' ? '\n\n' : '');
  const calls = parts
    .filter((part) => part.type === 'tool_call')
    .map(({ id, name, input }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(input) },
    }));
  if (calls.length > 0) return [{ role: 'assistant', content, tool_calls: calls }];
  return content ? [{ role, content }] : [];
}

function fromUser(parts: Part[]): ChatCompletionMessageParam[] {
  const results = parts.filter((part) => part.type === 'tool_result');
  const messages = results.map(({ id, content }): ChatCompletionMessageParam => ({
    role: 'tool',
    tool_call_id: id,
    content: textOf(content, '\n') || '(no text)',
  }));
  // A tool message holds only text, so its images follow as the user's.
  const content = [
    ...results.flatMap((result) => result.content.filter((part) => part.type === 'image')),
    ...parts.filter((part) => part.type === 'text' || part.type === 'image'),
  ].map(toWirePart);
  const [first] = content;
  if (first)
    messages.push({
      role: 'user',
      content: content.length === 1 && first.type === 'text' ? first.text : content,
    });
  return messages;
}

function toWirePart(part: Content): ChatCompletionContentPart {
  if (part.type === 'text') return part;
  const url = `data:${part.mimeType};base64,${Buffer.from(part.data).toString('base64')}`;
  return { type: 'image_url', image_url: { url } };
}

function textOf(parts: Part[], separator: string): string {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join(separator);
}
