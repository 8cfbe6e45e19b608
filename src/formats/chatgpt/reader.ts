// The conversations of a ChatGPT data export.
import * as z from 'zod';
import { conversationsIn, holdsConversations } from '../common/documents';
import { growTree, type LinkedRecord } from '../common/linked-records';
import { maybe, maybeText, maybeTime } from '../common/schemas';
import { fingerprint, skipped } from '../common/thread';
import type { Reader } from '../reader';
import { isCall, messageSteps } from './message';

const node = z.object({ parent: maybeText, message: z.unknown().optional() });
const dated = maybe(z.object({ create_time: maybeTime }));

const conversation = z.object({
  id: maybeText,
  conversation_id: maybeText,
  title: maybeText,
  create_time: maybeTime,
  current_node: maybeText,
  mapping: z.record(z.string(), node.catch({})),
});
const telling = z.union([
  z.object({ mapping: z.object({}), create_time: z.number() }),
  z.object({ mapping: z.object({}), current_node: z.string() }),
]);

export const chatgptReader: Reader = {
  agent: 'chatgpt',
  readsAccounts: true,
  recognises: (sample) => holdsConversations(sample, telling),

  async *read(file) {
    for await (const value of conversationsIn(file)) {
      const next = conversation.safeParse(value).data;
      if (!next) {
        yield skipped('unreadable conversation');
        continue;
      }
      const records = recordsOf(next.mapping);
      const id =
        next.conversation_id ??
        next.id ??
        fingerprint(next.create_time, records.find(({ time }) => time)?.id);
      yield { type: 'conversation', id, time: next.create_time };
      if (next.title) yield { type: 'title', title: next.title };
      yield* growTree(records, next.current_node);
    }
  },
};

/** Oldest first, since the order of keys means nothing and `children` may be left out. */
function recordsOf(mapping: z.infer<typeof conversation>['mapping']): LinkedRecord[] {
  const records = Object.entries(mapping).map(([id, { parent, message }]): LinkedRecord => ({
    id,
    parentId: parent ?? null,
    time: dated.parse(message)?.create_time,
    steps: () => messageSteps(message, id, parent && isCall(mapping[parent]?.message) ? parent : undefined),
  }));
  return records.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}
