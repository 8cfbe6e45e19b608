// Lines are never rewritten, so an entry is corrected or withdrawn by a later one. This applies those to a tree.
import type { ConversationHead, EntryLink, HeadOf } from './entries';
import { Node, type Unread } from './node';
import type { NodeTable } from './node-table';
import { attach, type Turn } from './turns';

export class Revisions {
  /** The tree's shape has changed, and its nodes do not show that until `reshape`. */
  isUnsettled = false;

  private readonly revised = new Map<string, ConversationHead>();
  private readonly bodySeqs = new Map<string, number>();
  private readonly successors = new Map<string, string | null>();
  /** By `seq`, the heads that have been replaced in `heads`. */
  private readonly replaced = new Map<number, ConversationHead>();
  /** The nodes of withdrawn entries that have left `nodes`, and may yet come back. */
  private readonly removed = new Map<string, Node>();

  /** It changes the tree's own `nodes` and `heads`, and calls `onChange` when an entry reads otherwise. */
  constructor(
    private readonly nodes: NodeTable,
    private readonly heads: (EntryLink | Unread)[],
    private readonly drafts: ReadonlyMap<string, unknown>,
    private readonly onChange: () => void,
  ) {}

  /** An entry's own node, withdrawn or not. */
  ownNode(id: string): Node | undefined {
    return this.nodes.get(id) ?? this.removed.get(id);
  }

  /** That, or the node that has taken its place. */
  node(id: string | null): Node | undefined {
    const inForce = this.inForce(id);
    return inForce === null ? undefined : this.ownNode(inForce);
  }

  /** An entry, or the place before the first. */
  isPlace(id: string | null): boolean {
    return this.inForce(id) === null || this.node(id) !== undefined;
  }

  isWithdrawn(id: string): boolean {
    // Even an empty map would hash the id.
    return this.successors.size > 0 && this.successors.has(id);
  }

  replacedAt(seq: number): ConversationHead | undefined {
    return this.replaced.get(seq);
  }

  bodySeq(id: string): number | undefined {
    return this.bodySeqs.get(id);
  }

  /**
   * A withdrawn entry comes back by being revised. A revision that names a draft or a lost entry is passed
   * over, as a loss is reported at its own line.
   */
  revise({ head, replacesBody }: HeadOf<'revision'>, seq: number): void {
    const { id, type, parentId } = head;
    const node = this.ownNode(id);
    if (!node || this.drafts.has(id) || !this.isPlace(parentId)) return;
    this.isUnsettled ||= this.isWithdrawn(id) || type !== node.head.type || parentId !== node.head.parentId;
    this.revised.set(id, head);
    this.successors.delete(id);
    if (replacesBody) this.bodySeqs.set(id, seq);
    this.applyTo(node);
  }

  /** Returns the node that is withdrawn, if any. The heir is an entry in force, so successors never form a loop. */
  withdraw({ targetId, heirId }: HeadOf<'withdrawal'>): Node | undefined {
    const [target, heir] = [this.node(targetId), this.node(heirId)];
    if (target?.id !== targetId || target === heir || this.drafts.has(targetId) || !this.isPlace(heirId))
      return undefined;
    this.successors.set(targetId, heir?.id ?? null);
    this.isUnsettled = true;
    this.onChange();
    return target;
  }

  /** Makes every node and turn anew. */
  reshape(turns: Turn[]): void {
    this.isUnsettled = false;
    const all = [...this.nodes.all, ...this.removed.values()].sort((a, b) => a.seq - b.seq);
    for (const node of all) this.applyTo(node);
    // An heir stands where the entry that it replaces stood.
    const inForce = all.flatMap(({ id }) => this.node(id) ?? []);
    const ordered = parentsFirst(inForce, ({ head }) => this.node(head.parentId));

    this.nodes.clear();
    this.removed.clear();
    turns.length = 0;
    for (const node of all) if (this.isWithdrawn(node.id)) this.removed.set(node.id, node);
    for (const { id, head, seq } of ordered)
      this.nodes.add(attach(new Node(id, head, seq, this.node(head.parentId)), turns));
  }

  private inForce(id: string | null): string | null {
    while (id !== null && this.successors.has(id)) id = this.successors.get(id) ?? null;
    return id;
  }

  private applyTo(node: Node): void {
    const written = this.replaced.get(node.seq) ?? node.head;
    const head = this.withHeirs(this.revised.get(node.id) ?? written);
    if (head === node.head) return;
    // A reply that is only a draft has no line of its own.
    if (!this.drafts.has(node.id)) {
      this.replaced.set(node.seq, written);
      this.heads[node.seq] = head;
    }
    node.known = head;
    this.onChange();
  }

  /** It is the same object if it names no entry that is withdrawn. */
  private withHeirs(head: ConversationHead): ConversationHead {
    const parentId = this.inForce(head.parentId);
    if (parentId !== head.parentId) head = { ...head, parentId };
    if (head.type === 'compaction' && this.inForce(head.firstKeptId) !== head.firstKeptId)
      head = { ...head, firstKeptId: this.inForce(head.firstKeptId) };
    return head;
  }
}

/** Keeps the order given, but brings each item's ancestors forward. A loop is cut where it closes. */
export function parentsFirst<Item>(
  items: Iterable<Item>,
  parentOf: (item: Item) => Item | undefined,
): Item[] {
  const ordered: Item[] = [];
  const seen = new Set<Item>();
  for (const item of items) {
    const line: Item[] = [];
    for (let next: Item | undefined = item; next !== undefined && !seen.has(next); next = parentOf(next)) {
      seen.add(next);
      line.push(next);
    }
    for (const next of line.reverse()) ordered.push(next);
  }
  return ordered;
}
