// What a provider demands of Chat Completions messages. It shares no code with what builds them.
import * as z from 'zod';

const text = z
  .string()
  .refine((value) => value.trim() !== '', 'is empty')
  .refine((value) => value.isWellFormed(), 'holds half a character');

const part = z.union([
  z.strictObject({ type: z.literal('text'), text }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.object({ url: z.string().regex(/^data:image\/\w+;base64,./) }),
  }),
]);
const call = z.object({ id: text, function: z.object({ name: text, arguments: text }) });

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('user'), content: z.union([text, z.array(part).min(1)]) }),
  z.strictObject({ role: z.literal('tool'), content: text, tool_call_id: text }),
  z
    .strictObject({
      role: z.literal('assistant'),
      content: text.nullable(),
      tool_calls: z.array(call).min(1).optional(),
    })
    .refine(({ content, tool_calls }) => content ?? tool_calls, 'is empty'),
]);

export function contextFaults(context: unknown[]): string[] {
  const parsed = z.array(message).safeParse(context);
  if (!parsed.success) return parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}`);

  const faults: string[] = [];
  const called = new Set<string>();
  const waiting = new Set<string>();
  const giveUp = (): void => {
    for (const id of waiting) faults.push(`call ${id} has no result`);
    waiting.clear();
  };
  if (parsed.data[0] && parsed.data[0].role !== 'user') faults.push('the first message is not the user’s');
  for (const next of parsed.data) {
    if (next.role !== 'tool') giveUp();
    else if (!waiting.delete(next.tool_call_id)) faults.push(`result ${next.tool_call_id} has no call`);
    for (const { id } of (next.role === 'assistant' && next.tool_calls) || []) {
      if (called.has(id)) faults.push(`call ${id} is repeated`);
      called.add(id);
      waiting.add(id);
    }
  }
  giveUp();
  return faults;
}
