import { isUtf8 } from 'node:buffer';
import { type ConversationEntry, type EntryLink, isKnown, needsBody } from '../tree/entries';
import { isUnread, Node, type Unread } from '../tree/node';
import { isIntact } from './checksum';
import type { Journal, Lines } from './journal';
import type { KnownHead } from './journal-index';
import { decodeBody, decodeObject, encode } from './line-codec';
import { LF } from './lines';
import { reusedBuffer } from './read';

const LINE_END = Buffer.from('\n');

/** Copying parses nothing, so it can take more at a time than reading does. */
const BATCH_BYTES = 4 << 20;

/** A node, or an entry of an unknown type. */
type Copied = Node | { seq: number };

/** A line without its end. */
interface Copy {
  bytes: Buffer;
  head?: KnownHead;
}

/**
 * These entries' lines for a new journal, each batch valid until the next. A sound line is copied as it is,
 * with whatever this version does not know. Any other entry is written as it now reads.
 */
export async function* copyLines(journal: Journal, entries: Copied[]): AsyncGenerator<Lines> {
  const seqs = entries.map(({ seq }) => seq);
  const borrow = borrowingFrom(seqs);
  const copyOf = (entry: Copied, bytes: Buffer, isUntouched: boolean): Copy =>
    entry instanceof Node && isUnread(entry.known) && (isUntouched || isIntact(bytes))
      ? { bytes, head: { unread: borrow(entry.known), id: entry.id, parentId: entry.parent?.id ?? null } }
      : asItReads(journal, entry, bytes);

  const bufferOf = reusedBuffer();
  let done = 0;
  for await (const lines of journal.lines(seqs, BATCH_BYTES)) {
    const batch = entries.slice(done, (done += lines.length));
    const { isUntouched } = journal;
    const restated = new Map<Copied | undefined, Copy>();
    for (const node of batch.filter((entry) => isSpreadOverLines(journal, entry)))
      restated.set(node, { bytes: encode(await entryAt(journal, node)).subarray(0, -1) });
    const copies = lines.map(
      ({ seq, bytes }, index) =>
        restated.get(batch[index]) ?? copyOf(batch[index] ?? { seq }, bytes, isUntouched),
    );
    yield joined(copies, bufferOf);
  }
}

/** It is a draft, or has been revised. */
function isSpreadOverLines({ tree }: Journal, entry: Copied): entry is Node {
  return entry instanceof Node && !isUnread(entry.known) && entry.known !== tree.headAsWritten(entry.seq);
}

function asItReads(journal: Journal, { seq }: Copied, bytes: Buffer): Copy {
  const { tree } = journal;
  const head = tree.headAt(seq);
  if (!head) return { bytes };
  if (!tree.corrected.has(seq) && isIntact(bytes)) return { bytes, head };
  return { bytes: rewrite(journal, seq, head, bytes).subarray(0, -1) };
}

function joined(copies: Copy[], bufferOf: (size: number) => Buffer): Lines {
  const bytes = bufferOf(copies.reduce((size, copy) => size + copy.bytes.length + 1, 0));
  let size = 0;
  for (const copy of copies) {
    bytes.set(copy.bytes, size);
    size += copy.bytes.length;
    bytes[size++] = LF;
  }
  return { bytes, heads: copies.map(({ head }) => head) };
}

/** A copy's unread heads are read from its source's index. `seqs` says where each entry stood there. */
function borrowingFrom(seqs: number[]): (source: Unread) => Unread {
  const borrowed = new Map<Unread, Unread>();
  return (source) => {
    const unread = borrowed.get(source) ?? { ...source, headAt: (seq) => source.headAt(seqs[seq] ?? -1) };
    borrowed.set(source, unread);
    return unread;
  };
}

/** Every entry but the checkpoints, each with a readable body: the session as a repair or an export has it. */
export async function* soundLines(journal: Journal): AsyncGenerator<Buffer> {
  const { tree } = journal;
  // A reply takes the place of its first checkpoint, since what was written meanwhile may refer to it.
  const seqs = new Set(tree.log.map((head, seq) => draftAt(journal, head)?.seq ?? seq));
  for await (const lines of journal.lines([...seqs])) {
    for (const { seq, bytes } of lines) {
      const head = tree.headAsWritten(seq);
      if (!head) continue;
      const draft = draftAt(journal, head);
      const isReadable = isUtf8(bytes) && (needsBody(head) ? decodeBody : decodeObject)(bytes);
      if (draft)
        yield encode({ ...(await entryAt(journal, draft)), parentId: parentAsWritten(journal, draft, head) });
      else if (isReadable && !tree.corrected.has(seq) && isIntact(bytes))
        yield Buffer.concat([bytes, LINE_END]);
      else yield rewrite(journal, seq, head, bytes);
    }
  }
}

function draftAt({ tree }: Journal, head: EntryLink): Node | undefined {
  return isKnown(head) && head.type === 'checkpoint' ? tree.node(head.replyId) : undefined;
}

/** A withdrawn parent's heir may come later in the journal than the draft. */
function parentAsWritten({ tree }: Journal, draft: Node, { parentId }: EntryLink): string | null {
  return parentId !== null && tree.isWithdrawn(parentId) ? parentId : draft.head.parentId;
}

async function entryAt(journal: Journal, node: Node): Promise<ConversationEntry> {
  for await (const [entry] of journal.entries([node])) if (entry) return entry;
  return { ...node.head, body: { text: '' } };
}

/** Reading the body reports what is wrong with it. */
function rewrite(journal: Journal, seq: number, head: EntryLink, bytes: Buffer): Buffer {
  const line = decodeObject(bytes);
  const salvaged = needsBody(head) ? journal.body(seq, bytes) : undefined;
  return encode({ ...line, ...head, body: decodeBody(bytes) ? line?.body : (salvaged ?? line?.body) });
}
