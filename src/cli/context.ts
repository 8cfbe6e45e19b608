import type { ModelMessage } from '../sessions/context';

/** A message as the Chat Completions API takes it. */
export function asChatCompletion(message: ModelMessage): object {
  const { role, text } = message;
  if (role === 'tool') return { role, tool_call_id: message.callId, content: text };
  if (role === 'assistant') {
    if (message.toolCalls.length === 0) return { role, content: text };
    const calls = message.toolCalls.map(({ id, ...call }) => ({ id, type: 'function', function: call }));
    return { role, content: text || null, tool_calls: calls };
  }
  if (message.attachments.length === 0) return { role, content: text };
  const images = message.attachments.map(({ mime, bytes }) => ({
    type: 'image_url',
    image_url: { url: `data:${mime};base64,${bytes.toString('base64')}` },
  }));
  return { role, content: text ? [{ type: 'text', text }, ...images] : images };
}
