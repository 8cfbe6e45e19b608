// One tree: what an agent does with a session that Coppice gave it belongs to that session.
import pLimit, { type LimitFunction } from 'p-limit';
import type { Session } from '../../sessions/session';
import { encode } from '../../store/line-codec';
import type { ConversationEntry, Entry, HeadOf } from '../../tree/entries';
import { NotASessionError } from '../../tree/errors';
import type { SessionTree } from '../../tree/tree';
import type { Node } from '../../tree/turns';
import { correctionOf, placedAfterTransfers, revision, stampIn, withStored } from '../import/corrections';
import { type ForeignIncoming, readForeign } from '../import/incoming';
import { joinedId, placeEntries } from './placed';
import { recordsOfRun } from './run-records';
import { settleRun } from './run-turn';

export interface Joined {
  /** The entry that the file's own leaf became. */
  leafId: string | null;
  warnings: string[];
}

/** Two joins of one file would each find the same entries new. */
const queues = new WeakMap<Session, LimitFunction>();

/** A run joins its agent's file before it sends the prompt, and after the turn has ended. */
type Moment = 'before' | 'after';

/** Doing it again adds nothing. */
export async function joinFile(session: Session, path: string, moment: Moment): Promise<Joined> {
  // Leaving the loop closes the file, so the join is awaited inside it.
  for await (const incoming of readForeign(path, session.blobs, {}))
    return await join(session, incoming, moment);
  throw new NotASessionError(`${path} holds no conversation.`);
}

/** Whether the tree has the entry that was handed back, or the prompt that a tail follows. */
export function canJoin(tree: SessionTree, { origin, anchor }: ForeignIncoming): boolean {
  if (!anchor) return !origin?.entryId || tree.has(origin.entryId);
  return tree.has(joinedId(origin, anchor.id));
}

/** Appends what is new in the agent's file, and leaves Current where it is. */
export function join(session: Session, incoming: ForeignIncoming, moment?: Moment): Promise<Joined> {
  const queue = queues.get(session) ?? pLimit(1);
  queues.set(session, queue);
  return queue(async () => {
    await session.claim();
    const { tree } = session;
    const { agent, id } = incoming.header.importedFrom ?? {};
    const handovers = tree
      .entriesOf('handover')
      .filter((made) => made.agent === agent && made.agentSessionId === id);
    const isRunning = handovers.some((handover) => isBeingRun(session, handover));
    if (isRunning && !moment) return { leafId: null, warnings: [] };

    const root = incoming.origin ? undefined : tree.node(handovers[0]?.parentId ?? null)?.parent;
    const { entries, leafId } = await placeEntries(session, incoming, root?.head.id ?? null);
    const opening = tree.node(handovers.at(-1)?.parentId ?? null);
    // In one piece, so that nobody sees a turn twice.
    const lines = (await changesFor(session, entries, opening, moment === 'after')).map(encode);
    if (lines.length > 0) await session.appendLines(Buffer.concat(lines));
    return { leafId: session.tree.node(leafId)?.head.id ?? null, warnings: incoming.warnings() };
  });
}

const isBeingRun = ({ runs, tree }: Session, { parentId }: HeadOf<'handover'>): boolean =>
  [...runs].some(({ turnId }) => turnId === tree.turn(parentId)?.id);

/** Only the last run can be unsettled, as each joins the file before it begins. */
async function changesFor(
  session: Session,
  entries: ConversationEntry[],
  opening: Node | undefined,
  isJustOver: boolean,
): Promise<Entry[]> {
  const { tree } = session;
  const fresh = entries.filter(({ id }) => !tree.has(id));
  // The record of an earlier run's prompt stands for that run's opening entry.
  for (const entry of entries) entry.parentId = tree.node(entry.parentId)?.id ?? entry.parentId;
  const [own] = await session.read(opening && fresh.length > 0 ? [opening] : []);
  if (!opening || !own) return fromTerminal(session, entries);

  const awaitsPrompt = own.body.source === undefined;
  const { prompt, records } = recordsOfRun(tree, opening, fresh, { awaitsPrompt, isJustOver });
  const ofRun = new Set([prompt, ...records].map((entry) => entry?.id));
  const start = entries.findIndex(({ id }) => ofRun.has(id));
  const others = entries.filter(({ id }) => !ofRun.has(id));
  for (const entry of others) if (prompt && entry.parentId === prompt.id) entry.parentId = own.id;
  return [
    await fromTerminal(session, others.slice(0, Math.max(0, start))),
    prompt ? adoption(tree, own, prompt) : [],
    await settleRun(session, opening, records),
    await fromTerminal(session, others.slice(Math.max(0, start))),
  ].flat();
}

/** The opening entry keeps its id and the user's words, and gains the records. The record's id leads to it. */
function adoption(
  tree: SessionTree,
  { body: own, ...opening }: ConversationEntry,
  { body, ...head }: ConversationEntry,
): Entry[] {
  // An agent may compact before it takes the prompt.
  const parentId = head.parentId === null || tree.has(head.parentId) ? opening.parentId : head.parentId;
  const attachments = own.attachments ?? body.attachments;
  return [
    revision(tree, { ...opening, parentId }, { ...own, attachments, source: body.source }),
    { ...head, parentId, preview: undefined, body: { text: '' } },
    { type: 'withdrawal', ...stampIn(tree), targetId: head.id, heirId: opening.id },
  ];
}

/** What a run has made of a record stays as it is. */
async function fromTerminal(session: Session, entries: ConversationEntry[]): Promise<Entry[]> {
  const changes: Entry[] = [];
  for await (const [entry, known] of withStored(session.source, entries)) {
    const { body, ...head } = entry;
    const change = known
      ? known.id === entry.id && known.imported && correctionOf(session.tree, known, head, body)
      : placedAfterTransfers(session.tree, entry);
    if (change && !session.tree.has(change.id)) changes.push(change);
  }
  return changes;
}
