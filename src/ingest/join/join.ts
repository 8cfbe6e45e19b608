// One tree: what an agent does with a session that Coppice gave it belongs to that session.
import pLimit, { type LimitFunction } from 'p-limit';
import type { Session } from '../../sessions/session';
import { encode } from '../../store/line-codec';
import type { ConversationEntry, Entry } from '../../tree/entries';
import { NoSessionError } from '../../tree/errors';
import type { SessionTree } from '../../tree/tree';
import type { Node } from '../../tree/turns';
import { correctionOf, revision, stampIn, withStored } from '../import/corrections';
import { type ForeignIncoming, readForeign } from '../import/incoming';
import { oneLine } from './handed-path';
import { type Handover, handoversIn } from './handovers';
import { joinedId, placeEntries } from './placed';
import { settleRun } from './run-turn';

export interface Joined {
  /** The entry that the file's own leaf became. */
  leafId: string | null;
  warnings: string[];
}

/** Two joins of one file would each find the same entries new. */
const queues = new WeakMap<Session, LimitFunction>();

/** For a run, when its turn has ended. Doing it again adds nothing. */
export async function joinFile(session: Session, path: string): Promise<Joined> {
  // Leaving the loop closes the file, so the join is awaited inside it.
  for await (const incoming of readForeign(path, session.blobs, {}))
    return await join(session, incoming, true);
  throw new NoSessionError(`${path} holds no conversation.`);
}

/** Whether the tree has the entry that was handed back, or the prompt that a tail follows. */
export function canJoin(tree: SessionTree, { mark, anchor }: ForeignIncoming): boolean {
  if (!anchor) return !mark?.entryId || tree.has(mark.entryId);
  const type = tree.node(joinedId(mark, anchor.id))?.head.type;
  // A run's turn is settled as a whole, and may have a compaction inside it.
  return type === 'prompt' || (type === 'compaction' && handoversIn(tree).length === 0);
}

/** Appends what is new in the agent's file, and leaves Current where it is. */
export function join(session: Session, incoming: ForeignIncoming, isForRun = false): Promise<Joined> {
  const queue = queues.get(session) ?? pLimit(1);
  queues.set(session, queue);
  return queue(async () => {
    await session.claim();
    const { tree } = session;
    const { agent, id } = incoming.header.importedFrom ?? {};
    const handovers = handoversIn(tree).filter((made) => made.agent === agent && made.agentSessionId === id);
    const isRunning = handovers.some((handover) => isBeingRun(session, handover));
    if (isRunning && !isForRun) return { leafId: null, warnings: [] };

    const root = incoming.mark ? undefined : tree.node(handovers[0]?.parentId ?? null)?.parent;
    const { entries, leafId } = await placeEntries(session, incoming, root?.head.id ?? null);
    const changes: Entry[][] = [];
    const openings = new Map<string | null, string>();
    for (const [handover, stretch] of byHandover(entries, handovers)) {
      for (const entry of stretch) entry.parentId = openings.get(entry.parentId) ?? entry.parentId;
      changes.push(await changesFor(session, stretch, handover, openings));
    }
    // In one piece, so that nobody sees a turn twice.
    const lines = changes.flat().map(encode);
    if (lines.length > 0) await session.appendLines(Buffer.concat(lines));
    return { leafId: session.tree.node(leafId)?.head.id ?? null, warnings: incoming.warnings() };
  });
}

const isBeingRun = ({ runs, tree }: Session, { parentId }: Handover): boolean =>
  [...runs].some(({ turnId }) => turnId === tree.turn(parentId)?.id);

/** Cuts the entries where a run gave the agent a prompt. */
function byHandover(
  entries: ConversationEntry[],
  handovers: Handover[],
): Map<Handover | undefined, ConversationEntry[]> {
  const stretches = new Map<Handover | undefined, ConversationEntry[]>();
  let passed = 0;
  for (const entry of entries) {
    while ((handovers[passed]?.time ?? Infinity) <= entry.time) passed++;
    const stretch = stretches.get(handovers[passed - 1]) ?? [];
    stretches.set(handovers[passed - 1], stretch);
    stretch.push(entry);
  }
  return stretches;
}

/** `openings` gains the run's opening entry, by the id of the agent's record of that prompt. */
async function changesFor(
  session: Session,
  stretch: ConversationEntry[],
  handover: Handover | undefined,
  openings: Map<string | null, string>,
): Promise<Entry[]> {
  const opening = handover && session.tree.node(handover.parentId);
  if (!opening) return fromTerminal(session, stretch);

  const prompt = promptOfRun(session, opening, stretch, isBeingRun(session, handover));
  const start = prompt ? stretch.indexOf(prompt) + 1 : 0;
  const next = stretch.findIndex(({ type }, index) => index >= start && type === 'prompt');
  const end = next === -1 ? stretch.length : next;
  // An agent may compact before it takes the prompt.
  const [before, records] = [stretch.slice(0, Math.max(0, start - 1)), stretch.slice(start, end)];
  if (prompt) openings.set(prompt.id, opening.head.id);
  for (const entry of stretch) entry.parentId = openings.get(entry.parentId) ?? entry.parentId;
  for (const record of records) delete record.imported;
  if (records[0]) records[0].parentId = opening.head.id;

  return [
    await fromTerminal(session, before),
    prompt ? await adoption(session, opening, prompt, before.length > 0) : [],
    await settleRun(session, opening, records),
    await fromTerminal(session, stretch.slice(end)),
  ].flat();
}

/** After a crash the agent may never have got the prompt, and the next one may be from a terminal. */
function promptOfRun(
  { tree }: Session,
  opening: Node,
  stretch: ConversationEntry[],
  isJustRun: boolean,
): ConversationEntry | undefined {
  const prompt = stretch.find(({ type }) => type === 'prompt');
  if (!prompt || tree.has(prompt.id)) return tree.node(prompt?.id ?? null) === opening ? prompt : undefined;
  const isSame = oneLine(prompt.body.text).includes(opening.head.preview ?? '');
  return isSame || isJustRun ? prompt : undefined;
}

/** The opening entry keeps its id and the user's words, and gains the records. The record's id leads to it. */
async function adoption(
  session: Session,
  opening: Node,
  { body, ...head }: ConversationEntry,
  isPreceded: boolean,
): Promise<Entry[]> {
  const { tree } = session;
  const [own] = tree.has(head.id) ? [] : await session.read([opening]);
  if (!own) return [];
  const attachments = own.body.attachments ?? body.attachments;
  const parentId = isPreceded ? head.parentId : opening.head.parentId;
  return [
    revision(tree, { ...opening.head, parentId }, { ...own.body, attachments, source: body.source }),
    { ...head, parentId, preview: undefined, body: { text: '' } },
    { type: 'withdrawal', ...stampIn(tree), targetId: head.id, heirId: own.id },
  ];
}

async function fromTerminal(session: Session, entries: ConversationEntry[]): Promise<Entry[]> {
  const changes: Entry[] = [];
  for await (const [entry, known] of withStored(session.source, entries)) {
    const { body, ...head } = entry;
    const change = known ? known.id === entry.id && correctionOf(session.tree, known, head, body) : entry;
    if (change && !session.tree.has(change.id)) changes.push(change);
  }
  return changes;
}
