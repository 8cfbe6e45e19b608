import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Blobs } from '../store/blobs';
import { headOf } from '../store/line-codec';
import type { Body, ConversationEntry, Entry } from '../tree/entries';
import type { Header } from '../tree/header';
import { SessionTree } from '../tree/tree';
import type { Node } from '../tree/turns';

const BATCH = 500;

/** A session that has no journal yet: a new one, or another agent's, with the ids that importing it would give. */
export class UnsavedSession {
  readonly tree = new SessionTree();
  warnings: string[] = [];
  /** Its agent's own records were left out, to spare memory. */
  lacksNative = false;
  private readonly bodies = new Map<string, Body>();

  constructor(
    readonly header: Header,
    readonly blobs: Blobs,
    /** Makes its journal. */
    readonly save: () => Promise<unknown> = () => Promise.resolve(),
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
