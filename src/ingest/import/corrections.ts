// Compares what a file says now with what was stored from it.
import {
  type Body,
  body as bodySchema,
  type ConversationEntry,
  type ConversationHead,
  type Entry,
  entryHead,
} from '../../tree/entries';
import { beforeTransfers } from '../../tree/node';
import type { SessionTree } from '../../tree/tree';
import type { Node } from '../../tree/turns';
import { uniqueEntryId } from './ids';

export interface Stored {
  tree: SessionTree;
  entries(nodes: Node[]): AsyncIterable<ConversationEntry[]>;
}

const BATCH = { entries: 200, characters: 1 << 20 };

export function stampIn(tree: SessionTree): {
  id: string;
  parentId: string | null;
  time: number;
  imported: true;
} {
  return { id: uniqueEntryId(), parentId: tree.leafId, time: Date.now(), imported: true };
}

export function revision(tree: SessionTree, head: ConversationHead, body?: Body): Entry {
  return { type: 'revision', ...stampIn(tree), head, ...(body && { replacesBody: true, body }) };
}

/** A prompt that is typed in a terminal after a revert comes after that revert, though its file says otherwise. */
export function placedAfterTransfers<New extends Entry>({ leaf }: SessionTree, entry: New): New {
  const isNext =
    entry.type === 'prompt' && leaf !== undefined && entry.parentId === beforeTransfers(leaf)?.id;
  return isNext ? { ...entry, parentId: leaf.id } : entry;
}

/** Each entry with the stored one of its id, which are read a batch at a time. */
export async function* withStored<Read extends Entry>(
  stored: Stored,
  entries: AsyncIterable<Read> | Iterable<Read>,
): AsyncGenerator<[Read, ConversationEntry | undefined]> {
  let batch: Read[] = [];
  let characters = 0;
  async function* paired(): AsyncGenerator<[Read, ConversationEntry | undefined]> {
    const known = new Map<string, ConversationEntry>();
    for await (const read of stored.entries(batch.flatMap(({ id }) => stored.tree.node(id) ?? []))) {
      for (const entry of read) known.set(entry.id, entry);
    }
    for (const entry of batch) yield [entry, known.get(entry.id)];
    [batch, characters] = [[], 0];
  }

  for await (const entry of entries) {
    characters += entry.body?.text.length ?? 0;
    if (batch.push(entry) >= BATCH.entries || characters >= BATCH.characters) yield* paired();
  }
  yield* paired();
}

/** The revision that makes a stored entry say what its record does. What readers know nothing of is kept. */
export function correctionOf(
  tree: SessionTree,
  { body: storedBody, ...storedHead }: ConversationEntry,
  readHead: ConversationHead,
  readBody: Body,
): Entry | undefined {
  const isSameKind = storedHead.type === readHead.type;
  // A record with no time of its own is given that of its import.
  const head = { ...(isSameKind && storedHead), ...readHead, time: storedHead.time };
  if (beforeTransfers(tree.node(storedHead.parentId))?.id === head.parentId)
    head.parentId = storedHead.parentId;
  const { line, edition } = storedBody.source ?? readBody.source ?? {};
  const body: Body = {
    ...(isSameKind && storedBody),
    ...readBody,
    // A subagent's own file may have been cleared away or cut short since.
    subagent:
      (readBody.subagent?.length ?? -1) < (storedBody.subagent?.length ?? 0)
        ? storedBody.subagent
        : readBody.subagent,
    source: readBody.source && { ...readBody.source, line, edition },
  };

  const isSameHead = JSON.stringify(entryHead.parse(head)) === JSON.stringify(entryHead.parse(storedHead));
  const isSameBody = JSON.stringify(bodySchema.parse(body)) === JSON.stringify(bodySchema.parse(storedBody));
  return isSameHead && isSameBody ? undefined : revision(tree, head, isSameBody ? undefined : body);
}
