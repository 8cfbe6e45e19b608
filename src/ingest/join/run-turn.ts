// A run journals its prompt and what streams. The agent's own records of that turn then take their place.
import type { Session } from '../../sessions/session';
import type { Body, ConversationEntry, Entry, HeadOf } from '../../tree/entries';
import { statusAt } from '../../tree/summary';
import { type Node, nodesOf } from '../../tree/turns';
import { revision, stampIn } from '../import/corrections';

const STREAMED = 'streamed';

/** The source of an entry that stands in until the agent's own record of it is read. */
export const streamedBy = (agent: string): Body['source'] => ({ agent, id: STREAMED });

/** The entries that put an agent's records under a run's opening entry. */
export async function settleRun(
  session: Session,
  opening: Node,
  records: ConversationEntry[],
): Promise<Entry[]> {
  const { tree } = session;
  const last = records.at(-1);
  if (!last) return [];

  const streamed = await streamedUnder(session, opening);
  const kept = unrecordedTail(streamed, records);
  const replaced = streamed.slice(0, streamed.length - kept.length);
  carryCost(replaced, records);
  carryRefusals(replaced, records);
  // Current stays at the end of the turn, if that is where it is.
  if (tree.leaf === opening.turn.last && kept.length === 0) delete last.aside;

  // A reply that is only checkpoints can be neither revised nor withdrawn until it has a line.
  const drafts = streamed.filter(({ id }) => tree.drafts.has(id));
  const changes: Entry[] = drafts.map((draft) => ({
    ...draft,
    aside: true,
    body: { ...draft.body, source: last.body.source && streamedBy(last.body.source.agent) },
  }));
  for (const record of records) changes.push(record);
  for (const entry of replaced) {
    const heir = entry === replaced.at(-1) ? last : (records.find(hasCallOf(entry)) ?? last);
    changes.push({ type: 'withdrawal', ...stampIn(tree), targetId: entry.id, heirId: heir.id });
  }
  const tail = tree.node(kept[0]?.id ?? null)?.head;
  return tail ? [...changes, revision(tree, { ...tail, parentId: last.id })] : changes;
}

async function streamedUnder(session: Session, opening: Node): Promise<ConversationEntry[]> {
  const entries = await session.read(nodesOf(opening.turn).filter(({ depth }) => depth > opening.depth));
  const isStreamed = ({ id, body }: ConversationEntry): boolean =>
    body.source?.id === STREAMED || session.tree.drafts.has(id);
  const start = entries.findIndex(isStreamed);
  const end = entries.findIndex((entry, index) => index > start && !isStreamed(entry));
  return start === -1 ? [] : entries.slice(start, end === -1 ? undefined : end);
}

/** Agents do not write a reply that was cut off, and may go on in another file. What streamed is then all that there is. */
function unrecordedTail(streamed: ConversationEntry[], records: ConversationEntry[]): ConversationEntry[] {
  const replies = records.filter((record) => record.type === 'reply');
  if (replies.length === 0) return streamed;
  const end = streamed.at(-1);
  const last = records.at(-1);
  if (last?.type === 'reply' && !statusAt(last) && !(end?.type === 'reply' && end.status)) return [];

  const bare = (text: string): string => text.replace(/\s+/g, '');
  const said = bare(records.map(({ type, body }) => (type === 'tool_result' ? '' : body.text)).join(''));
  const isRecorded = (entry: ConversationEntry): boolean => {
    if (entry.body.callId ?? entry.body.toolCalls) return records.some(hasCallOf(entry));
    if (entry.body.text.trim()) return said.includes(bare(entry.body.text));
    // An agent whose adapter has died takes that for an interrupt.
    const told = replies.at(-1)?.status;
    return entry === end && (statusAt(entry) === 'failed' ? told === 'failed' : told !== undefined);
  };
  return streamed.slice(streamed.findLastIndex(isRecorded) + 1);
}

const hasCallOf =
  ({ body: { callId, toolCalls = [] } }: ConversationEntry) =>
  ({ body }: ConversationEntry): boolean =>
    callId === undefined
      ? toolCalls.some(({ id }) => body.toolCalls?.some((call) => call.id === id))
      : body.callId === callId;

function carryRefusals(streamed: ConversationEntry[], records: ConversationEntry[]): void {
  for (const refused of streamed.filter(({ body }) => body.isRefused))
    Object.assign(records.find(hasCallOf(refused))?.body ?? {}, { isError: true, isRefused: true });
}

/** Some agents report a cost only as they stream. */
function carryCost(streamed: ConversationEntry[], records: ConversationEntry[]): void {
  const repliesIn = (entries: ConversationEntry[]): HeadOf<'reply'>[] =>
    entries.filter((entry) => entry.type === 'reply');
  const costOf = (entries: ConversationEntry[]): number =>
    repliesIn(entries).reduce((sum, { usage }) => sum + (usage?.cost ?? 0), 0);
  const [cost, last] = [costOf(streamed), repliesIn(records).at(-1)];
  if (last && cost > 0 && costOf(records) === 0) last.usage = { input: 0, output: 0, ...last.usage, cost };
}
