import * as z from 'zod';
import type { Usage } from '../../tree/entries';
import { totalUsage } from '../../tree/summary';
import type { ForeignEntry, ImportEvent } from '../reader';
import { maybe } from './schemas';

type ForeignReply = Extract<ForeignEntry, { type: 'reply' }>;

/** A count that may be missing. */
export const tokens = z.number().nonnegative().catch(0);

/** Agents write zeros where they were told nothing. */
export function usageOf(input: number, output: number, cost?: number): Usage | undefined {
  if (input + output === 0 && !cost) return undefined;
  return cost ? { input, output, cost } : { input, output };
}

export const dollars = maybe(z.number().nonnegative());

/**
 * Counts each request once, on its last reply. One that gave no reply, such as a compaction, is added to a
 * reply of its turn, or else to the one before. A reply waits here, with what follows it, for the next.
 */
export async function* withUsageOnce(events: AsyncIterable<ImportEvent>): AsyncGenerator<ImportEvent> {
  let reply: ForeignReply | undefined;
  /** What has been spent since a prompt that has no reply yet. */
  let early: Usage[] | undefined;
  const held: ImportEvent[] = [];
  for await (const event of events) {
    if (event.type === 'usage') {
      if (early) early.push(event.usage);
      else charge(reply, [event.usage]);
      continue;
    }
    const entry = event.type === 'entry' ? event.entry : undefined;
    // A bare mark that the answer was cut off is no request.
    const next =
      entry?.type === 'reply' && (!entry.status || entry.text || entry.toolCalls?.length) ? entry : undefined;
    if (next || event.type === 'conversation') {
      if (reply && next?.request !== undefined && next.request === reply.request) reply.usage = undefined;
      charge(next ?? reply, early);
      for (const earlier of held.splice(0)) yield earlier;
      [reply, early] = [next, undefined];
    } else if (entry?.type === 'prompt') {
      charge(reply, early);
      early = [];
    }
    if (reply) held.push(event);
    else yield event;
  }
  charge(reply, early);
  yield* held;
}

function charge(reply: ForeignReply | undefined, spent: Usage[] = []): void {
  if (reply && spent.length > 0) reply.usage = totalUsage(reply.usage ? [reply.usage, ...spent] : spent);
}
