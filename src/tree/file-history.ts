// What each entry did to the files. Calls say it of themselves, and snapshots say the rest.
import { attemptOf } from './attempts';
import { append, groupBy } from './collections';
import type { FileChange, HeadOf, RepositoryState } from './entries';
import { changeBetween, isExact, isSameState, stateAfter, stateBefore } from './file-change';
import type { FileEntry, SessionTree } from './tree';
import { lineage, type Node } from './turns';
import { upgraded } from './upgrade';

export type SnapshotEntry = HeadOf<'snapshot'>;

const cache = new WeakMap<FileEntry[], FileHistory>();

export function historyOf(tree: SessionTree): FileHistory {
  const { fileEntries } = tree;
  const known = cache.get(fileEntries);
  if (known?.catchUp()) return known;
  const history = new FileHistory(tree);
  cache.set(fileEntries, history);
  return history;
}

/** Keys are entry ids unless said otherwise. */
export class FileHistory {
  /** What a call says that it changed. */
  readonly steps = new Map<string, FileChange[]>();
  /** What the turn changed at an entry: the steps, as the snapshots complete and correct them. */
  readonly effects = new Map<string, FileChange[]>();
  /** By path: all that turns did to it, on any branch. */
  readonly writes = new Map<string, FileChange[]>();
  /** Those taken after an entry, oldest first. */
  readonly snapshots = new Map<string, SnapshotEntry[]>();
  /** By their own ids, oldest first. */
  readonly snapshotsById = new Map<string, SnapshotEntry>();
  /** The first snapshot after an entry, which has seen what it did. */
  readonly seenBy = new Map<string, SnapshotEntry>();
  /** The files that may have changed by an entry, where the change is only known as of a later one. */
  readonly blurred = new Map<string, Set<string>>();
  /** The `files` entries in force, by their targets. */
  readonly derived = new Map<string, HeadOf<'files'>>();
  /** By snapshot: the git branch of the folder. A copy is on none, and stands for the one that it was made from. */
  readonly branches = new Map<string, string | undefined>();
  /** By snapshot. */
  readonly repositories = new Map<string, RepositoryState[] | undefined>();
  readonly restores: HeadOf<'restore'>[] = [];
  readonly transfers: HeadOf<'branch_summary'>[] = [];

  private taken = 0;
  private readonly recordEnds = new Set<Node>();
  /** The entry after which an edit was announced. Its result takes over, unless a crash came first. */
  private announcedAt: string | undefined;

  constructor(private readonly tree: SessionTree) {
    const entries = this.newEntries();
    for (const entry of entries) if (entry.type !== 'snapshot') this.add(entry);
    for (const entry of entries) if (entry.type === 'snapshot') this.addSnapshot(entry);
  }

  /** False where a new entry changes what an earlier one meant. */
  catchUp(): boolean {
    for (const entry of this.newEntries()) {
      const id = this.tree.node(entry.type === 'files' ? entry.targetId : entry.id)?.id ?? '';
      if (this.seenBy.has(id) || this.steps.has(id)) return false;
      if (entry.type === 'snapshot') this.addSnapshot(entry);
      else this.add(entry);
    }
    return true;
  }

  private newEntries(): FileEntry[] {
    const entries = this.tree.fileEntries.slice(this.taken);
    this.taken += entries.length;
    return entries.flatMap((entry) => upgraded(this.tree, entry, this.recordEnds));
  }

  private add(entry: Exclude<FileEntry, SnapshotEntry>): void {
    const isOutcome = entry.type === 'tool_result' || (entry.type === 'restore' && entry.reason === 'failed');
    if (isOutcome && this.announcedAt === entry.parentId)
      this.setStep(this.announcedAt, this.ownStep(this.announcedAt));
    if (entry.type === 'branch_summary') this.transfers.push(entry);
    if (entry.type === 'tool_result' || entry.type === 'branch_summary')
      this.setStep(entry.id, entry.changes);
    else if (entry.type === 'files') {
      const targetId = this.tree.node(entry.targetId)?.id;
      if (targetId) this.derived.set(targetId, { ...entry, targetId });
      if (targetId) this.setStep(targetId, this.ownStep(targetId));
    } else if (entry.reason === 'edit' && entry.parentId !== null) {
      this.announcedAt = entry.parentId;
      this.setStep(entry.parentId, [...(this.ownStep(entry.parentId) ?? []), ...entry.changes]);
    } else if (entry.reason !== 'failed') this.restores.push(entry);
  }

  private ownStep(id: string): FileChange[] | undefined {
    const head = this.tree.node(id)?.head;
    return (head?.type === 'tool_result' ? head.changes : undefined) ?? this.derived.get(id)?.changes;
  }

  private setStep(id: string, changes: FileChange[] | undefined): void {
    for (const change of this.steps.get(id) ?? []) {
      const writes = this.writes.get(change.path) ?? [];
      writes.splice(writes.lastIndexOf(change), 1);
      if (writes.length === 0) this.writes.delete(change.path);
    }
    // A snapshot may have added to the effects of an entry after which an edit is announced.
    const own = new Set(this.steps.get(id));
    const effects = [...(this.effects.get(id) ?? []).filter((it) => !own.has(it)), ...(changes ?? [])];
    this.effects.set(id, effects);
    if (changes) this.steps.set(id, changes);
    else this.steps.delete(id);
    for (const change of changes ?? []) append(this.writes, change.path, change);
  }

  private addSnapshot(entry: SnapshotEntry): void {
    const { tree } = this;
    const target = tree.node(entry.targetId);
    if (!target) return;
    append(this.snapshots, target.id, entry);
    this.snapshotsById.set(entry.id, entry);
    const { repositories } = entry.listing ?? {};
    this.repositories.set(entry.id, repositories ?? this.repositories.get(entry.baseId ?? ''));
    const branch = repositories?.find(({ path }) => path === '')?.branch;
    const isInherited = !repositories || (!branch && attemptOf(target.turn));
    this.branches.set(entry.id, isInherited ? this.branches.get(entry.baseId ?? '') : branch);
    if (entry.moment === 'start' && entry.changes.length === 0) return;

    const since = tree.node(this.snapshotsById.get(entry.baseId ?? '')?.targetId ?? null);
    const nodes: Node[] = [];
    for (const node of lineage(target)) {
      if (since ? node.depth <= since.depth : node.type === 'prompt') break;
      nodes.unshift(node);
      this.seenBy.set(node.id, entry);
    }
    const writers = new Set(entry.writerIds?.map((id) => tree.node(id)) ?? [target]);
    const steps = nodes.flatMap((node) =>
      (this.steps.get(node.id) ?? []).map((change) => ({ node, change })),
    );
    const byPath = groupBy(steps, ({ change }) => change.path);
    for (const change of entry.changes) {
      append(this.writes, change.path, change);
      this.spread(change, byPath.get(change.path) ?? [], nodes.length > 0 ? nodes : [target], writers);
    }
  }

  /** Exact steps stay. What lies between them goes to the last entry that can have done it. */
  private spread(
    whole: FileChange,
    steps: { node: Node; change: FileChange }[],
    nodes: Node[],
    writers: Set<Node | undefined>,
  ): void {
    const { path, isShared } = whole;
    let state = stateBefore(whole);
    let suspects: Node[] = [];
    const reach = (next: typeof state, fallback: Node): void => {
      const [first = fallback, last = fallback] = [suspects[0], suspects.at(-1)];
      suspects = [];
      if (isSameState(state, next) && steps.length > 0) return;
      append(
        this.effects,
        last.id,
        steps.length > 0 ? { ...changeBetween(path, state, next), isShared } : whole,
      );
      for (const { id } of nodes.slice(nodes.indexOf(first), nodes.indexOf(last)))
        this.blurred.set(id, (this.blurred.get(id) ?? new Set<string>()).add(path));
    };

    const byNode = groupBy(steps, ({ node }) => node);
    for (const node of nodes) {
      const own = byNode.get(node)?.map(({ change }) => change) ?? [];
      if (own.length > 0)
        this.effects.set(node.id, this.effects.get(node.id)?.filter((it) => !own.includes(it)) ?? []);
      for (const change of own) {
        if (!isExact(change) || change.isGuess) suspects.push(node);
        else {
          // A step says nothing of modes, and leaves them as they were.
          const from = { ...state, content: change.before };
          reach(from, node);
          state = { ...(from.mode ? from : stateAfter(whole)), content: change.after };
          append(this.effects, node.id, { ...changeBetween(path, from, state), from: change.from });
        }
      }
      if (own.length === 0 && writers.has(node)) suspects.push(node);
    }
    reach(stateAfter(whole), steps.at(-1)?.node ?? (nodes.at(-1) as Node));
  }
}
