import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { MemoryBlobs } from '../store/blobs';
import { headOf } from '../store/line-codec';
import { type Body, type ConversationEntry, type Entry, type Header } from '../tree/entries';
import { SessionTree } from '../tree/tree';
import type { Node } from '../tree/turns';
import type { Bookmark } from '../ingest/import/bookmark';

const BATCH = 500;

/** Another agent's session in memory. Its ids are those that importing it would give. */
export class UnimportedSession {
  readonly tree = new SessionTree();
  readonly warnings: string[] = [];
  bookmark: Bookmark | undefined;
  /** Its agent's own records were left out, to spare memory. */
  lacksNative = false;
  private readonly bodies = new Map<string, Body>();

  constructor(
    readonly header: Header,
    readonly agent: string,
    readonly blobs: MemoryBlobs,
  ) {}

  get id(): string {
    return this.header.id;
  }

  addAll(entries: Entry[]): void {
    for (const entry of entries) {
      const head = headOf(entry);
      if (!head) continue;
      this.tree.add(head);
      if (entry.body) this.bodies.set(entry.type === 'revision' ? entry.head.id : entry.id, entry.body);
    }
    this.tree.settle();
  }

  async *entries(nodes: Node[]): AsyncGenerator<ConversationEntry[]> {
    for (let start = 0; start < nodes.length; start += BATCH) {
      if (start > 0) await yieldToEvents();
      yield nodes
        .slice(start, start + BATCH)
        .map(({ head }) => ({ ...head, body: this.bodies.get(head.id) ?? { text: '' } }));
    }
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
