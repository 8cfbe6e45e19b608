// A hand-back's file starts with a copy of a path that the tree already has. Conversions merge and reword
// its entries, and a resume can copy it under other ids, so the copy is told by what it says.
import { IMAGES_NOTE } from '../../formats/hand-back/notes';
import type { ConversationEntry, ConversationHead } from '../../tree/entries';
import { type Node, pathTo } from '../../tree/turns';

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

export class HandedPath {
  /** By the id of each entry of the copy, the entry of the tree that it stands for. */
  readonly places = new Map<string, string | null>();
  private readonly path: ConversationHead[];
  /** How many entries of the path the file has covered. */
  private covered = 0;
  private previous: string | null = null;
  private isOver = false;

  constructor(end: Node | undefined) {
    this.path = pathTo(end).map(({ head }) => head);
  }

  /** Whether the file's next entry belongs to the copy. In doubt it does not: better doubled than lost. */
  takes(entry: ConversationEntry): boolean {
    if (this.isOver) return false;
    const index = entry.parentId === this.previous ? this.indexOf(entry) : undefined;
    if (index === undefined) {
      this.isOver = true;
      if (entry.parentId === this.previous) this.placePrevious(this.path.length);
      return false;
    }
    if (entry.type === 'prompt') this.placePrevious(index);
    this.covered = index + 1;
    this.previous = entry.id;
    this.placePrevious(this.covered);
    return true;
  }

  /** Where the file's own leaf is, while nothing has followed the copy. */
  get endId(): string | null {
    return this.path.at(-1)?.id ?? null;
  }

  private placePrevious(covered: number): void {
    if (this.previous !== null) this.places.set(this.previous, this.path[covered - 1]?.id ?? null);
  }

  private indexOf(entry: ConversationEntry): number | undefined {
    const { path, covered } = this;
    const text = oneLine(entry.body.text);
    const says = (head: ConversationHead): boolean =>
      head.id === entry.id || (canStandFor(entry, head) && text.includes(head.preview ?? ''));

    // A copy may start at a summary, and go on with the turns that it kept.
    const summary = this.previous === null && entry.type !== 'prompt' ? path.findLast(says) : undefined;
    if (summary?.type === 'compaction') {
      const kept = path.findIndex(({ id }) => id === summary.firstKeptId);
      return kept === -1 ? path.indexOf(summary) : kept - 1;
    }
    for (let index = covered, head = path[index]; head; head = path[++index]) {
      if (says(head)) return index;
      // Whatever comes before a prompt that is still to be met is part of the copy.
      if (head.type === 'prompt' && entry.type !== 'prompt') return covered - 1;
    }
    return entry.type === 'note' && entry.body.text === IMAGES_NOTE ? covered - 1 : undefined;
  }
}

/** Conversion turns results into replies and summaries into notes. The first release made prompts of notes. */
function canStandFor({ type, body }: ConversationEntry, head: ConversationHead): boolean {
  if (type === head.type) return true;
  if (type === 'prompt') return head.type === 'note' && !!head.preview;
  if (head.type === 'tool_result') return type === 'reply' || body.text.startsWith('[Tool ');
  return type === 'note' && (head.type === 'branch_summary' || head.type === 'compaction');
}
