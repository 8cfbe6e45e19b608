import type { ConversationHead } from './entries';

/** Stands in for heads that are read only when asked for. Entries that agree in this much share one. */
export interface Unread extends Pick<ConversationHead, 'type' | 'imported' | 'aside'> {
  headAt(seq: number): ConversationHead;
}

export const isUnread = (head: object): head is Unread =>
  typeof (head as Partial<Unread>).headAt === 'function';

/** A conversation entry in its place in the tree. Over a long path, ask for `id` and `type` rather than `head`. */
export class Node {
  /** How many entries lie above it. */
  readonly depth: number;
  /** A node and its turn refer to each other, so `attach` sets it. */
  turn!: Turn;
  children = 0;

  constructor(
    readonly id: string,
    public known: ConversationHead | Unread,
    /** Its position among the journal's entries. */
    public seq: number,
    readonly parent: Node | undefined,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  get type(): ConversationHead['type'] {
    return this.known.type;
  }

  get head(): ConversationHead {
    return isUnread(this.known) ? this.known.headAt(this.seq) : this.known;
  }
}

export interface Turn {
  readonly id: string;
  readonly parent: Turn | undefined;
  /** A `retry` parts from a turn after its prompt, and stands beside it. A `preamble` has no prompt above it. */
  readonly kind: 'prompt' | 'retry' | 'compaction' | 'branch_summary' | 'preamble';
  /** Prompts on the path up to and including this turn. Only a turn with a `prompt` shows it. */
  readonly number: number;
  readonly prompt: Node | undefined;
  readonly first: Node;
  last: Node;
  /** How many entries lie from its prompt to `last`. */
  size: number;
}

/** Where an agent in a terminal stands, which knows nothing of the reverts, picks and merges that end a path. */
export function beforeTransfers(node: Node | undefined): Node | undefined {
  while (node && 'transfer' in node.known && node.known.transfer) node = node.parent;
  return node;
}
