import type { ConversationHead, Usage } from './entries';
import { previewOf } from './text';
import { type Node, nodesOf, type Turn } from './turns';

/** What can be said of a turn without reading a body. */
export interface TurnSummary {
  /** The start of the prompt, or of the summary. */
  preview: string;
  /** The start of its last words, which say what came of it. */
  reply: string;
  model: string | undefined;
  time: number;
  /** From its prompt to its last entry, in milliseconds. */
  duration: number;
  /** The sum over its requests, where they report any. */
  usage: Usage | undefined;
  /** One name per call. */
  tools: string[];
  /** A turn whose reply is still streaming also reads as interrupted here. */
  status: 'interrupted' | 'failed' | undefined;
}

export function previewOfTurn(turn: Turn): string {
  return previewOf((turn.prompt ?? turn.first).head.preview ?? '');
}

export const summarise = (turn: Turn): TurnSummary => summariseUpTo(turn.last);

/** An entry's turn, as far as that entry. */
export function summariseUpTo(last: Node): TurnSummary {
  const { turn } = last;
  const heads = nodesOf(turn, last).map((node) => node.head);
  const replies = heads.filter((head) => head.type === 'reply');
  return {
    preview: previewOfTurn(turn),
    reply: previewOf(replies.findLast((reply) => reply.preview)?.preview ?? ''),
    model: replies.findLast((reply) => reply.model)?.model,
    time: turn.first.head.time,
    duration: last.head.time - turn.first.head.time,
    usage: totalUsage(replies.flatMap((reply) => reply.usage ?? [])),
    tools: replies.flatMap((reply) => reply.tools ?? []),
    status: statusAt(last.head),
  };
}

export function totalUsage(usages: Usage[]): Usage | undefined {
  if (usages.length === 0) return undefined;
  const sum = (key: keyof Usage): number => usages.reduce((total, usage) => total + (usage[key] ?? 0), 0);
  return { input: sum('input'), output: sum('output'), cost: sum('cost') || undefined };
}

/** Its turn has neither an answer yet, nor an ending of any other kind. */
export const isUnanswered = (last: ConversationHead): boolean =>
  statusAt(last) !== undefined && !(last.type === 'reply' && last.status);

/** How a turn that ends on this entry ended; undefined when it has its answer. */
export function statusAt(last: ConversationHead): TurnSummary['status'] {
  if (last.type === 'reply') return last.status ?? (last.tools ? 'interrupted' : undefined);
  if (last.type === 'note') return last.isSteer && 'interrupted';
  return last.type === 'prompt' || last.type === 'tool_result' ? 'interrupted' : undefined;
}

/** Of its own requests. A retry shares the start of the turn that it parts from. */
export function usageOf(turn: Turn): Usage | undefined {
  const own = nodesOf(turn).filter((node) => node.turn === turn && node.type === 'reply');
  return totalUsage(own.flatMap(({ head }) => (head.type === 'reply' && head.usage) || []));
}
