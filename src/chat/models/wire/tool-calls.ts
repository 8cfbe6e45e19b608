import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { parseObject } from '../../../tree/json';
import { MALFORMED_ARGUMENTS } from '../names';

export interface ToolCall {
  type: 'tool_call';
  id: string;
  name: string;
  input: object;
}

export const toolCallDelta = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

interface Draft {
  index: number | undefined;
  id: string;
  name: string;
  text: string;
}

/**
 * Joins a reply's tool call deltas. OpenAI numbers the calls and streams their arguments; other
 * servers leave out the id or the index, number every call 0, or send a whole call at once.
 */
export function assembleToolCalls(deltas: z.infer<typeof toolCallDelta>[]): ToolCall[] {
  const drafts: Draft[] = [];
  for (const delta of deltas) {
    const given = delta.function?.arguments ?? '';
    const piece: Draft = {
      index: delta.index ?? undefined,
      id: delta.id ?? '',
      name: delta.function?.name ?? '',
      text: typeof given === 'string' ? given : JSON.stringify(given),
    };
    const open = drafts.findLast((draft) =>
      piece.index === undefined ? !piece.id || draft.id === piece.id : draft.index === piece.index,
    );
    if (!open || startsAnother(open, piece)) {
      drafts.push(piece);
    } else {
      open.id ||= piece.id;
      open.name ||= piece.name;
      open.text += piece.text;
    }
  }

  const taken = new Set(['']);
  return drafts.map(({ id, name, text }) => {
    if (taken.has(id)) id = `call_${randomUUID().slice(0, 8)}`;
    taken.add(id);
    const input = text.trim() === '' ? {} : (parseObject(text) ?? { [MALFORMED_ARGUMENTS]: text });
    return { type: 'tool_call', id, name, input };
  });
}

function startsAnother(open: Draft, piece: Draft): boolean {
  if (!open.name || !piece.name) return false;
  if (piece.name !== open.name || (piece.id && piece.id !== open.id)) return true;
  return piece.text.trim() !== '' && parseObject(open.text) !== undefined;
}
