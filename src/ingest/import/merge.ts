// What an import appends to a session that is already there. Whatever was done here outranks it.
import { type Entry, type EntryLink, type Head, isConversation, isKnown } from '../../tree/entries';
import type { SessionTree } from '../../tree/tree';
import {
  correctionOf,
  placedAfterTransfers,
  revision,
  stampIn,
  type Stored,
  withStored,
} from './corrections';
import { uniqueEntryId } from './ids';
import type { ForeignIncoming } from './incoming';
import { Successors } from './successors';

/** From another agent's file: its new entries, and corrections to those that were read before. */
export async function* changesFromAgent(stored: Stored, incoming: ForeignIncoming): AsyncGenerator<Entry> {
  const { tree } = stored;
  const successors = new Successors();
  const isWanted = newsFor(tree);
  const closing: Entry[] = [];
  for await (const [entry, known] of withStored(stored, incoming.entries)) {
    if (!isConversation(entry) || !entry.body) {
      closing.push(entry);
      continue;
    }
    const { body, ...head } = entry;
    successors.add(head, known?.body.source ?? body.source);
    const change = tree.isWithdrawn(entry.id)
      ? revision(tree, head, body)
      : known
        ? correctionOf(tree, known, head, body)
        : placedAfterTransfers(tree, entry);
    if (change && isWanted(change)) yield change;
  }
  for await (const [targetId, heirId] of incoming.anchor ? [] : successors.of(stored, incoming.retractions)) {
    yield { type: 'withdrawal', ...stampIn(tree), targetId, heirId };
  }
  yield* closing.filter(isWanted);
}

/** A kept copy may be behind the journal. It then only adds to that, and takes nothing back. */
export async function* changesFromKept(stored: Stored, incoming: ForeignIncoming): AsyncGenerator<Entry> {
  const lastId = stored.tree.importedLeaf?.id;
  let isBehind = lastId !== undefined;
  async function* entries(): AsyncGenerator<Entry> {
    for await (const entry of incoming.entries) {
      isBehind &&= entry.id !== lastId;
      yield entry;
    }
  }
  const changes: Entry[] = [];
  for await (const change of changesFromAgent(stored, { ...incoming, entries: entries() }))
    changes.push(change);
  yield* isBehind ? changes.filter(isConversation) : changes;
}

/** From a container or a journal of the same session: the entries that this copy lacks. */
export async function* changesFromCopy(
  tree: SessionTree,
  entries: AsyncIterable<EntryLink>,
): AsyncGenerator<EntryLink> {
  const isWanted = newsFor(tree);
  // A container leaves checkpoints out, so their absence says nothing.
  const isWork = (head: EntryLink): boolean => isKnown(head) && !head.imported && head.type !== 'checkpoint';
  const doneHere = new Set(tree.log.filter(isWork).map((head) => head.id));
  const regained = new Set<string | null>();
  const settings = new Map<string | undefined, Head>();
  let wasLost = false;
  for await (const entry of entries) {
    doneHere.delete(entry.id);
    const node = tree.isWithdrawn(entry.id) ? undefined : tree.node(entry.id);
    if (isWanted(entry)) {
      regained.add(entry.id);
      if (isKnown(entry) && !entry.imported) settings.set(subjectOf(tree, entry), entry);
      yield entry;
    } else if (node && regained.has(entry.parentId)) {
      // Its parent had been lost here, so it was joined to another.
      wasLost = true;
      yield revision(tree, { ...node.head, parentId: entry.parentId });
    }
  }
  yield* laterSettings(tree, settings);
  // Imported entries leave the leaf alone by themselves, but a copy's are as they were written.
  if (regained.size > 0 && (doneHere.size > 0 || wasLost)) {
    const { imported, ...stamp } = stampIn(tree);
    yield { type: 'move', ...stamp, ...{ to: tree.leafId, reason: 'import' } };
  }
}

/** Of two titles, labels and the like, the later holds, whichever copy is merged into the other. */
function* laterSettings(tree: SessionTree, regained: Map<string | undefined, Head>): Generator<EntryLink> {
  const own = new Map(settingsIn(tree).map((head) => [subjectOf(tree, head), head]));
  for (const [subject, head] of own) {
    const { time, id } = regained.get(subject) ?? head;
    if (head.time > time || (head.time === time && head.id > id)) yield { ...head, id: uniqueEntryId() };
  }
}

const settingsIn = (tree: SessionTree): Head[] =>
  (['label', 'title', 'pin', 'archive'] as const).flatMap((type) =>
    tree.entriesOf(type).filter((it) => !it.imported),
  );

/** Tells, entry by entry, whether it says anything that the tree should hear. */
function newsFor(tree: SessionTree): (entry: EntryLink) => boolean {
  let setHere: Set<string | undefined> | undefined;
  const isSetHere = (subject: string | undefined): boolean => {
    if (subject === undefined) return false;
    setHere ??= new Set(settingsIn(tree).map((head) => subjectOf(tree, head)));
    return setHere.has(subject);
  };
  let grew = false;
  return (entry) => {
    if (tree.has(entry.id)) return false;
    if (isKnown(entry) && entry.imported) {
      if (isSetHere(subjectOf(tree, entry))) return false;
      if (entry.type === 'move' && !grew && entry.to === (tree.importedLeaf?.head.id ?? null)) return false;
    }
    return (grew = true);
  };
}

function subjectOf(tree: SessionTree, entry: EntryLink): string | undefined {
  if (!isKnown(entry)) return undefined;
  if (entry.type === 'label') return `label of ${tree.turn(entry.targetId)?.id}`;
  return ['title', 'pin', 'archive'].includes(entry.type) ? entry.type : undefined;
}
