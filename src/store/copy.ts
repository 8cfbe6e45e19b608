import { isUtf8 } from 'node:buffer';
import { isConversation, isKnown, type Link } from '../tree/entries';
import type { Journal, Lines } from './journal';
import { decodeBody, decodeObject, encode } from './line-codec';
import { reusedBuffer } from './read';

const LINE_END = Buffer.from('\n');

/**
 * These entries' lines for a new journal, each batch valid until the next. A sound line is copied as it is, with whatever this version
 * does not know; one that was corrected in memory, or is only a draft, is written as it was read.
 */
export async function* copyLines(journal: Journal, seqs: number[]): AsyncGenerator<Lines> {
  const { corrected, drafts } = journal.tree;
  const bufferOf = reusedBuffer();
  for await (const lines of journal.lines(seqs)) {
    const parts: Buffer[] = [];
    const heads: (Link | undefined)[] = [];
    for (const { seq, bytes } of lines) {
      const head = journal.tree.log[seq];
      const isRewritten = head && (corrected.has(seq) || (drafts.size > 0 && head.type === 'checkpoint'));
      if (isRewritten) parts.push(await rewrite(journal, head, bytes));
      else parts.push(bytes, LINE_END);
      heads.push(isRewritten ? undefined : head);
    }
    const bytes = bufferOf(parts.reduce((size, part) => size + part.length, 0));
    let size = 0;
    for (const part of parts) size += part.copy(bytes, size);
    yield { bytes, heads };
  }
}

/** Every entry but the checkpoints, each with a readable body: the session as a repair or an export has it. */
export async function* soundLines(journal: Journal): AsyncGenerator<Buffer> {
  const { tree } = journal;
  // A reply takes the place of its first checkpoint, since what was written meanwhile may refer to it.
  const seqs = new Set(
    tree.log.flatMap((head, seq) =>
      isKnown(head) && head.type === 'checkpoint' ? (tree.node(head.replyId)?.seq ?? []) : seq,
    ),
  );
  for await (const lines of journal.lines([...seqs])) {
    for (const { seq, bytes } of lines) {
      const head = tree.log[seq];
      if (!head) continue;
      const isReadable = isUtf8(bytes) && (isConversation(head) ? decodeBody : decodeObject)(bytes);
      const isSound = isReadable && !tree.corrected.has(seq) && head.type !== 'checkpoint';
      yield isSound ? Buffer.concat([bytes, LINE_END]) : await rewrite(journal, head, bytes);
    }
  }
}

async function rewrite(journal: Journal, head: Link, bytes: Buffer): Promise<Buffer> {
  const isDraft = isKnown(head) && head.type === 'checkpoint';
  const node = journal.tree.node(isDraft ? head.replyId : head.id);
  if (node && (isDraft || !decodeBody(bytes))) {
    for await (const [entry] of journal.entries([node])) if (entry) return encode(entry);
  }
  return encode({ ...decodeObject(bytes), ...head });
}
