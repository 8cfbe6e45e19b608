import {
  type ConversationHead,
  type EntryLink,
  type Head,
  type HeadOf,
  isConversation,
  isKnown,
} from './entries';
import { beforeTransfers, isUnread, Node, type Unread } from './node';
import { NodeTable } from './node-table';
import { Revisions } from './revisions';
import { previewOfTurn } from './summary';
import { previewOf } from './text';
import { attach, type Turn } from './turns';

export type FileEntry = HeadOf<'tool_result' | 'branch_summary' | 'restore' | 'files' | 'snapshot'>;

export const wroteFiles = (head: EntryLink): head is FileEntry =>
  isKnown(head) && 'changes' in head && head.changes !== undefined;

/**
 * What a journal's entries add up to. It accepts anything that has an id and a parent: what is wrong
 * with an entry is put right in memory and reported, so that no turn is out of reach.
 */
export class SessionTree {
  /** In order of creation, so parents come first. */
  readonly turns: Turn[] = [];
  /** By turn id. */
  readonly labels = new Map<string, string>();
  readonly moves: { head: HeadOf<'move'>; seq: number }[] = [];
  /** Replies that exist only as checkpoints so far, with the `seq` of each checkpoint. */
  readonly drafts = new Map<string, number[]>();
  /** Entries whose id or parent had to be corrected, so that their line no longer says it. */
  readonly corrected = new Set<number>();
  leaf: Node | undefined;
  prompts = 0;
  name: string | null = null;
  pinned = false;
  archived = false;
  /** Where the imported entries alone would put the leaf. It follows them only while it stands there. */
  importedLeaf: Node | undefined;

  /** Every entry's head as it now stands, in journal order. An index here is the entry's `seq`. */
  private readonly heads: (EntryLink | Unread)[] = [];
  /** By type, the entries that are no part of the conversation. */
  private readonly bookkeeping = new Map<string, EntryLink[]>();
  private readonly nodes = new NodeTable();
  /** Entries that are no node, each with the node that takes its place as a parent. */
  private readonly standIns = new Map<string, Node | undefined>();
  /** The same for parents that are missing. */
  private readonly gaps = new Map<string, Node | undefined>();
  /** Entries of unknown types that hang in the tree. A later version may rightly make them parents. */
  private readonly unknownParents = new Set<string>();
  private newest: Node | undefined;
  private knownFileEntries: FileEntry[] | undefined = [];
  private readonly revisions = new Revisions(this.nodes, this.heads, this.drafts, () => {
    this.knownFileEntries = undefined;
  });

  get leafId(): string | null {
    return this.leaf?.id ?? null;
  }

  /** How many entries it has, of any type. */
  get size(): number {
    return this.heads.length;
  }

  get hasUnknownTypes(): boolean {
    return [...this.bookkeeping.values()].some(([first]) => first && !isKnown(first));
  }

  headAt(seq: number): EntryLink | undefined {
    const head = this.heads[seq];
    return head && isUnread(head) ? head.headAt(seq) : head;
  }

  /** Every head. It reads all that were left unread, so `size`, `since` or `entriesOf` is cheaper where it will do. */
  get log(): EntryLink[] {
    return this.since(0);
  }

  /** The heads from a `seq` on. */
  since(first: number): EntryLink[] {
    return this.heads.slice(first).map((head, index) => (isUnread(head) ? head.headAt(first + index) : head));
  }

  /** The bookkeeping entries of one type, in journal order. */
  entriesOf<Type extends Exclude<Head, ConversationHead>['type']>(type: Type): readonly HeadOf<Type>[] {
    return (this.bookkeeping.get(type) ?? []) as HeadOf<Type>[];
  }

  get title(): string {
    const first = this.turns.find((turn) => turn.prompt);
    return this.name ?? ((first && previewOfTurn(first)) || 'Untitled session');
  }

  /** The entries that wrote to files, in journal order. */
  get fileEntries(): FileEntry[] {
    return (this.knownFileEntries ??= this.heads
      .filter((head): head is FileEntry => !isUnread(head) && wroteFiles(head))
      .filter(({ id }) => !this.isWithdrawn(id)));
  }

  /** The id of a withdrawn entry gives its heir. */
  node(id: string | null): Node | undefined {
    return this.revisions.node(id);
  }

  turn(id: string | null): Turn | undefined {
    return this.node(id)?.turn;
  }

  /** The newest prompt that starts like this text and directly follows an entry. */
  childPrompt(parentId: string | null, text: string): Node | undefined {
    const preview = previewOf(text);
    return this.turns.findLast(
      (turn) =>
        turn.kind === 'prompt' &&
        (turn.first.parent?.id ?? null) === parentId &&
        previewOfTurn(turn) === preview,
    )?.first;
  }

  /** Parents first, and otherwise in journal order. */
  allNodes(first = 0, end?: number): Node[] {
    return this.nodes.all.slice(first, end);
  }

  has(id: string): boolean {
    return this.revisions.ownNode(id) !== undefined || this.standIns.has(id);
  }

  isWithdrawn(id: string): boolean {
    return this.revisions.isWithdrawn(id);
  }

  /** The head on an entry's own line, before any revision. */
  headAsWritten(seq: number): EntryLink | undefined {
    return this.revisions.replacedAt(seq) ?? this.headAt(seq);
  }

  /** The line that holds a node's body: its own, or a revision's. */
  bodySeq({ id, seq }: Node): number {
    return this.revisions.bodySeq(id) ?? seq;
  }

  /** Returns what was wrong with the entry, if anything. An exact repeat is left out. */
  add(head: EntryLink): string | undefined {
    if (isConversation(head)) {
      return this.has(head.id) ? this.addAgain(head) : this.grow(head, this.heads.push(head) - 1);
    }
    if (this.has(head.id)) return `entry ${head.id} is a duplicate; the repeat is passed over`;
    const seq = this.heads.push(head) - 1;
    this.standIns.set(head.id, this.standInFor(head.parentId));
    if (!this.bookkeeping.get(head.type)?.push(head)) this.bookkeeping.set(head.type, [head]);
    if (isKnown(head)) return this.record(head, seq);
    const { id, parentId } = head;
    if (parentId === null || this.nodes.get(parentId) || this.unknownParents.has(parentId))
      this.unknownParents.add(id);
    return undefined;
  }

  /** The same as `add`, for a conversation entry that has a new id and changed no file. */
  addUnread(unread: Unread, id: string, parentId: string | null): void {
    const parent = parentId === this.newest?.id ? this.newest : this.node(parentId);
    if (parentId !== null && (parent?.id !== parentId || this.revisions.isWithdrawn(parentId)))
      this.add(unread.headAt(this.size));
    else this.hang(new Node(id, unread, this.heads.push(unread) - 1, parent));
  }

  /** Call after a run of `add`s. If revisions have changed the tree's shape, every node and turn is made anew. */
  settle(): void {
    if (!this.revisions.isUnsettled) return;
    this.revisions.reshape(this.turns);
    const anew = (node: Node | undefined): Node | undefined => node && this.node(node.head.id);
    [this.leaf, this.importedLeaf, this.newest] = [this.leaf, this.importedLeaf, this.newest].map(anew);
    for (const places of [this.standIns, this.gaps])
      for (const [id, node] of places) places.set(id, anew(node));
    this.prompts = this.nodes.all.filter(({ type }) => type === 'prompt').length;
    this.labels.clear();
    for (const head of this.entriesOf('label')) this.label(head);
  }

  private addAgain(head: ConversationHead): string | undefined {
    const { id } = head;
    const existing = this.nodes.get(id);
    if (existing && head.type === 'reply' && this.drafts.delete(id)) {
      if (head.parentId !== existing.head.parentId) this.corrected.add(this.size);
      existing.known = { ...head, parentId: existing.head.parentId };
      existing.seq = this.heads.push(existing.known) - 1;
      return undefined;
    }
    if (JSON.stringify(head) === JSON.stringify(existing?.head)) {
      return `entry ${id} is a duplicate; the repeat is passed over`;
    }
    const renamed = { ...head, id: `${id.slice(0, 48)}-${this.size}` };
    this.corrected.add(this.size);
    this.add(renamed);
    if (!existing) this.standIns.set(id, this.newest);
    return `the id ${id} is a duplicate; this entry is kept as ${renamed.id}`;
  }

  private grow(head: ConversationHead, seq: number): string | undefined {
    const { parentId } = head;
    let parent = parentId === this.newest?.id ? this.newest : this.node(parentId);
    let problem: string | undefined;
    if (parentId !== null && this.isWithdrawn(parentId)) this.revisions.isUnsettled = true;
    else if (!parent && parentId !== null) {
      if (!this.standIns.has(parentId) && !this.gaps.has(parentId)) {
        // Appending makes a child of the leaf, so that is where a lost entry most likely stood.
        this.gaps.set(parentId, this.leaf);
        problem = `its parent ${parentId} is missing, or comes later and makes a cycle; it is joined to the entry before`;
      }
      parent = this.standIns.get(parentId) ?? this.gaps.get(parentId);
      head.parentId = parent?.head.id ?? null;
      if (!this.unknownParents.has(parentId)) this.corrected.add(seq);
    }

    this.hang(new Node(head.id, head, seq, parent));
    if (wroteFiles(head)) this.knownFileEntries?.push(head);
    return problem;
  }

  private hang(node: Node): void {
    this.nodes.add((this.newest = attach(node, this.turns)));
    if (node.known.type === 'prompt') this.prompts++;
    this.moveLeaf(node.known, node);
  }

  private moveLeaf({ imported, aside }: Head | Unread, to: Node | undefined): void {
    if (aside) return;
    // Reverting a turn of an agent that runs in a terminal does not stop the leaf from following it.
    if (!imported || beforeTransfers(this.leaf) === this.importedLeaf) this.leaf = to;
    if (imported) this.importedLeaf = to;
  }

  private standInFor(id: string | null): Node | undefined {
    return id === null ? undefined : (this.nodes.get(id) ?? this.standIns.get(id));
  }

  private record(head: Head, seq: number): string | undefined {
    switch (head.type) {
      case 'move':
        return this.move(head, seq);
      case 'checkpoint':
        return this.checkpoint(head, seq);
      case 'revision':
        this.revisions.revise(head, seq);
        break;
      case 'withdrawal':
        this.withdraw(head);
        break;
      case 'label':
        this.label(head);
        break;
      case 'restore':
      case 'files':
      case 'snapshot':
        this.knownFileEntries?.push(head);
        break;
      case 'title':
        this.name = head.title;
        break;
      case 'pin':
        this.pinned = head.pinned;
        break;
      case 'archive':
        this.archived = head.archived;
        break;
      default:
    }
    return undefined;
  }

  private label({ targetId, label }: HeadOf<'label'>): void {
    const turn = this.turn(targetId);
    if (turn && label !== null) this.labels.set(turn.id, label);
    else if (turn) this.labels.delete(turn.id);
  }

  private withdraw(head: HeadOf<'withdrawal'>): void {
    const target = this.revisions.withdraw(head);
    if (!target) return;
    if (this.leaf === target) this.leaf = this.node(target.id);
    if (this.importedLeaf === target) this.importedLeaf = this.node(target.id);
  }

  private move(head: HeadOf<'move'>, seq: number): string | undefined {
    let to = this.node(head.to);
    let problem: string | undefined;
    if (!this.revisions.isPlace(head.to)) {
      to = this.newest;
      problem = `the leaf moves to ${head.to}, which is no entry; the newest entry is used`;
      head.to = to?.head.id ?? null;
      this.corrected.add(seq);
    }
    this.moveLeaf(head, to);
    this.moves.push({ head, seq });
    return problem;
  }

  private checkpoint(head: HeadOf<'checkpoint'>, seq: number): string | undefined {
    const { replyId: id, parentId, time, preview, model, aside } = head;
    this.drafts.get(id)?.push(seq);
    if (this.has(id)) return undefined;
    this.drafts.set(id, [seq]);
    const status = 'interrupted';
    return this.grow({ type: 'reply', id, parentId, time, preview, model, aside, status }, seq);
  }
}
