import { skipped } from './common/thread';
import type { ImportEvent } from './reader';

/** In a file of several conversations, those with no entries are counted and passed over. */
export async function* withoutEmptyConversations(
  events: AsyncIterable<ImportEvent>,
): AsyncGenerator<ImportEvent> {
  /** The current conversation's events, until its first entry shows that it is worth passing on. */
  let held: ImportEvent[] | undefined;
  /** Counts that wait for a conversation to belong to. */
  const unplaced: ImportEvent[] = [];
  let conversations = 0;
  let hasEntries = false;

  for await (const event of events) {
    if (event.type === 'conversation') {
      if (held) unplaced.push(skipped('conversation with no messages'));
      held = [event];
      conversations++;
    } else if (event.type === 'entry') {
      if (held) yield* [...held, ...unplaced.splice(0)];
      [held, hasEntries] = [undefined, true];
      yield event;
    } else if (held || !hasEntries) (held ?? unplaced).push(event);
    else yield event;
  }
  if (held && conversations === 1) yield* [...held, ...unplaced];
  else if (held && hasEntries) yield* [...unplaced, skipped('conversation with no messages')];
}
