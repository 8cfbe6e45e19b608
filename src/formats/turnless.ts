// A conversation with messages has a turn, and one that could not be read is not passed off as empty.
import { CoppiceError, NotASessionError } from '../tree/errors';
import { previewOf } from '../tree/text';
import { agentName } from './agents';
import type { ImportEvent, Reader } from './reader';

const STAND_IN = { id: 'no prompt', text: '(No prompt was recorded.)' };
const MOST_NAMED = 5;

/** Holds each conversation back until its first prompt, and decides at its end about one that has none. */
export async function* withTurns(
  events: AsyncIterable<ImportEvent>,
  reader: Reader,
  fileName: string,
): AsyncGenerator<ImportEvent> {
  let held: ImportEvent[] | undefined = [];
  /** What went unread in conversations that were passed over. */
  const homeless: ImportEvent[] = [];
  const unread = new Set<string>();
  const found = { conversation: false, reply: false };

  function* release(events: ImportEvent[]): Generator<ImportEvent> {
    found.conversation = true;
    yield* events;
    yield* homeless.splice(0);
  }
  function* close(): Generator<ImportEvent, void, void> {
    if (!held) return yield { type: 'retraction', id: STAND_IN.id, heirId: null };
    const faults = held.filter(({ type }) => type === 'skipped' || type === 'warning');
    if (held.some(({ type }) => type === 'entry' || type === 'command')) yield* release(withStandIn(held));
    else if (faults.length > 0 || reader.readsAccounts) for (const fault of faults) homeless.push(fault);
    else if (held[0]?.type === 'conversation') yield* release(held);
  }

  for await (const event of events) {
    if (event.type === 'conversation') {
      yield* close();
      held = [];
    }
    if (event.type === 'skipped' && event.isMessage) unread.add(event.what);
    if (event.type === 'entry' && event.entry.type === 'reply') found.reply = true;
    if (!held) yield event;
    else if (held.push(event) && event.type === 'entry' && event.entry.type === 'prompt') {
      yield* release(held);
      held = undefined;
    }
  }
  yield* close();

  const refusal = `${fileName} looks like a file of ${agentName(reader.agent)}, but`;
  if (unread.size > 0 && !found.reply) {
    const kinds = [...unread].slice(0, MOST_NAMED).map((what) => previewOf(what));
    throw new CoppiceError(
      `${refusal} its messages are in a shape that Coppice does not know (${kinds.join(', ')}).`,
    );
  }
  if (!found.conversation) {
    const said = homeless.flatMap((event) => (event.type === 'warning' ? event.message : []));
    throw new NotASessionError([`${refusal} holds no conversation.`, ...said].join(' '));
  }
  yield* homeless;
}

/** The first command that was typed serves as the prompt, or else words that say there was none. */
function withStandIn(events: ImportEvent[]): ImportEvent[] {
  const text = events.find((event) => event.type === 'command')?.text ?? STAND_IN.text;
  return events.flatMap((event): ImportEvent | ImportEvent[] => {
    if (event.type === 'conversation') {
      return [event, { type: 'entry', entry: { type: 'prompt', id: STAND_IN.id, parentId: null, text } }];
    }
    if (event.type === 'leaf') return { ...event, id: event.id ?? STAND_IN.id };
    if (event.type !== 'entry') return event;
    return { ...event, entry: { ...event.entry, parentId: event.entry.parentId ?? STAND_IN.id } };
  });
}
