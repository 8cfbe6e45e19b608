// A journal's heads, a page at a time. The tree is made from the outlines; the rest stays packed until asked for.
import { promisify } from 'node:util';
import { deflateRaw, inflateRawSync } from 'node:zlib';
import { type ConversationHead, type EntryLink, isConversation } from '../tree/entries';
import type { Unread } from '../tree/node';
import { type SessionTree, wroteFiles } from '../tree/tree';

const PAGE_ENTRIES = 256;

export interface Page {
  /** An `Outline` as JSON. */
  outline: string;
  /** A JSON array, deflated. */
  heads: Uint8Array;
}

/** Each list has an item for every entry. Lists of text are joined, since one string parses faster than many. */
interface Outline {
  ids: string;
  /** Empty where the parent is the entry before. */
  parentIds: string;
  /** An index into `KINDS`, or a whole head where the tree needs more than its kind. */
  kinds: (number | EntryLink)[];
}

/** Neither can be part of an id. */
const [BETWEEN, NO_PARENT] = [' ', '.'];

type Kind = Omit<Unread, 'headAt'>;
const TYPES = ['prompt', 'reply', 'tool_result', 'note', 'compaction', 'branch_summary'] as const;
const KINDS = TYPES.flatMap((type): Kind[] => [
  { type, imported: undefined, aside: undefined },
  { type, imported: true, aside: undefined },
  { type, imported: undefined, aside: true },
]);

/** The pages for a tree's entries from page number `first`, up to the entry `end`. */
export async function packPages(tree: SessionTree, first: number, end: number): Promise<Page[]> {
  const drafted = new Set(tree.entriesOf('checkpoint').map(({ replyId }) => replyId));
  const kindOf = (head: EntryLink): number | EntryLink => {
    if (!isConversation(head) || wroteFiles(head) || drafted.has(head.id)) return head;
    const { type, imported, aside } = head;
    const index = KINDS.findIndex((it) => it.type === type && it.imported === imported && it.aside === aside);
    return index === -1 ? head : index;
  };

  const pages: Page[] = [];
  for (let start = first * PAGE_ENTRIES; start < end; start += PAGE_ENTRIES) {
    const length = Math.min(PAGE_ENTRIES, end - start);
    const heads = Array.from({ length }, (_, index) => tree.headAsWritten(start + index) ?? []).flat();
    const outline: Outline = {
      ids: heads.map(({ id }) => id).join(BETWEEN),
      parentIds: heads
        .map(({ parentId }, index) => (parentId === heads[index - 1]?.id ? '' : (parentId ?? NO_PARENT)))
        .join(BETWEEN),
      kinds: heads.map(kindOf),
    };
    const unread = heads.map((head, index) => (outline.kinds[index] === head ? null : head));
    pages.push({
      outline: JSON.stringify(outline),
      heads: await promisify(deflateRaw)(JSON.stringify(unread), { level: 1 }),
    });
  }
  return pages;
}

/** Adds pages to an empty tree, in order, and gives it their heads on demand. */
export class PageReader {
  private readonly heads: (Uint8Array | ConversationHead[])[] = [];
  private readonly unread = KINDS.map((kind): Unread => ({ ...kind, headAt: (seq) => this.headAt(seq) }));

  addTo(tree: SessionTree, page: Page): void {
    this.heads.push(page.heads);
    const outline = JSON.parse(page.outline) as Outline;
    const [ids, parentIds] = [outline.ids.split(BETWEEN), outline.parentIds.split(BETWEEN)];
    // Plain on purpose: most of this runs before it has been compiled.
    for (let index = 0; index < ids.length; index++) {
      const kind = outline.kinds[index];
      const id = ids[index];
      const parentId = parentIds[index] || ids[index - 1];
      const unread = typeof kind === 'number' ? this.unread[kind] : undefined;
      if (typeof kind === 'object') tree.add(kind);
      else if (unread && id && parentId) tree.addUnread(unread, id, parentId === NO_PARENT ? null : parentId);
    }
  }

  private headAt(seq: number): ConversationHead {
    const number = Math.floor(seq / PAGE_ENTRIES);
    let page = this.heads[number];
    if (page instanceof Uint8Array)
      page = this.heads[number] = JSON.parse(inflateRawSync(page).toString()) as ConversationHead[];
    const head = page?.[seq % PAGE_ENTRIES];
    if (!head) throw new Error(`The index lacks entry ${seq}.`);
    return head;
  }
}
