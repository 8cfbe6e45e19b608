// What the journal's entries say of files, step by step. There is no side repository: this is worked out.
import { kindOfCall } from './calls';
import { type FileChange, type FileMode, type HeadOf, UNKNOWN } from './entries';
import type { FileEntry, SessionTree } from './tree';
import { lineage, type Node, nodesOf } from './turns';

/** A blob, `UNKNOWN`, or null where there is no such file. */
export type Content = FileChange['before'];

export interface FileState {
  content: Content;
  /** Undefined where nobody looked. */
  mode?: FileMode;
  /** Why the content is unknown. */
  cause?: string;
}

const BETWEEN_COMMANDS = 'one of several commands changed it, and only the end of the turn was recorded';

const cache = new WeakMap<FileEntry[], { length: number; history: FileHistory }>();

export function historyOf(tree: SessionTree): FileHistory {
  const { fileEntries } = tree;
  const known = cache.get(fileEntries);
  if (known?.length === fileEntries.length) return known.history;
  const isExtended = known && fileEntries.slice(known.length).every((head) => known.history.extend(head));
  const history = isExtended ? known.history : new FileHistory(tree);
  cache.set(fileEntries, { length: fileEntries.length, history });
  return history;
}

export class FileHistory {
  /** By the id of a result: what its call is known to have changed. */
  readonly steps = new Map<string, FileChange[]>();
  /** By entry id: the record of the run that it belongs to. */
  readonly records = new Map<string, HeadOf<'files'>>();
  /** By entry id: how files stand after it. These are the steps, with what records add to them. */
  readonly effects = new Map<string, FileChange[]>();
  /** By path: every change that was made to it, on any branch. */
  readonly writes = new Map<string, FileChange[]>();
  /** Each file that the session knows, as it stood before its first change. */
  readonly originals = new Map<string, FileState>();
  /** The `files` entries in force. */
  readonly entries: HeadOf<'files'>[];
  /** Of the last entry that has effects or a record. */
  private lastSeq = -1;

  constructor(private readonly tree: SessionTree) {
    this.entries = entriesInForce(tree);
    for (const { origin, targetId, changes } of this.entries)
      if (origin === 'derived') this.steps.set(targetId, changes);
    for (const head of tree.fileEntries)
      if (head.type === 'tool_result' && head.changes) this.steps.set(head.id, head.changes);
    for (const [id, changes] of this.steps) this.effects.set(id, [...changes]);

    const records = this.entries.filter(({ origin }) => origin === 'recorded');
    const ends = new Set(records.map(({ targetId }) => targetId));
    for (const record of records) this.spread(record, runOf(tree, record, ends));

    const restores = tree.fileEntries.filter((head) => head.type === 'restore');
    const changesFor = (wanted: string): FileChange[] =>
      restores.flatMap(({ reason, changes }) => (reason === wanted ? changes : []));
    // An edit is journalled before it is written, and a crash may have come before its result.
    const intents = changesFor('edit');
    // What a record shares with other work may be the user's own.
    const recorded = records.map(({ isShared, changes }) => (isShared ? [] : changes));
    for (const change of [[...this.steps.values()], recorded, intents].flat(2))
      append(this.writes, change.path, change);

    const seqOf = (id: string): number => tree.node(id)?.seq ?? 0;
    const inOrder = [...this.effects].sort(([a], [b]) => seqOf(a) - seqOf(b));
    const late = [...intents, ...changesFor('fork')];
    for (const change of [...inOrder.flatMap(([, all]) => all), ...late]) this.noteOriginal(change);
    const reached = [...ends, ...inOrder.slice(-1).map(([id]) => id)];
    // What comes late may have given an original that a step would have.
    this.lastSeq = late.length > 0 ? Infinity : reached.reduce((last, id) => Math.max(last, seqOf(id)), -1);
  }

  /** Takes in a derived step that follows all that it knows, as each of a growing session does. False for any other. */
  extend(head: FileEntry): boolean {
    if (head.type !== 'files' || head.origin !== 'derived') return false;
    const target = this.tree.node(head.targetId);
    if (target?.id !== head.targetId || target.seq <= this.lastSeq) return false;
    this.lastSeq = target.seq;
    this.entries.push(head);
    this.steps.set(target.id, head.changes);
    this.effects.set(target.id, [...head.changes]);
    for (const change of head.changes) {
      append(this.writes, change.path, change);
      this.noteOriginal(change);
    }
    return true;
  }

  private noteOriginal({ path, before, modes, cause }: FileChange): void {
    const original = this.originals.get(path) ?? { content: before, cause };
    this.originals.set(path, { ...original, mode: original.mode ?? modes?.before });
  }

  /** A record knows how a run began and ended. In between, a file that its steps do not explain is unknown. */
  private spread(record: HeadOf<'files'>, run: Node[]): void {
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) return;
    const stepsByPath = new Map<string, (FileChange & { depth: number })[]>();
    for (const { id, depth } of run) {
      this.records.set(id, record);
      for (const step of this.steps.get(id) ?? []) append(stepsByPath, step.path, { ...step, depth });
    }
    const looking = new Set(record.lookingIds);
    const writing = run.filter((node) => commandsBehind(node).some(({ id }) => !looking.has(id)));
    // If files changed all the same, one of the others did more than look.
    const commands = writing.length > 0 ? writing : run.filter(mayHaveChangedAnything);
    const lastCommand = commands.at(-1);

    for (const change of record.changes) {
      const { path, before, modes, cause } = change;
      const start = { path, before, after: before, cause, modes: modes && { ...modes, after: modes.before } };
      this.effects.set(first.id, this.effects.get(first.id) ?? []);
      this.effects.get(first.id)?.unshift(start);

      const steps = stepsByPath.get(path) ?? [];
      if (lastCommand && !explain(steps, change)) {
        for (const { depth } of [{ depth: -1 }, ...steps]) {
          const next = commands.find((command) => command.depth > depth);
          if (next) append(this.effects, next.id, { path, before, after: UNKNOWN, cause: BETWEEN_COMMANDS });
        }
        const later = steps.find(({ depth }) => depth > lastCommand.depth);
        append(this.effects, lastCommand.id, later ? { ...change, after: later.before } : change);
      }
      append(this.effects, last.id, change);
    }
  }
}

function entriesInForce(tree: SessionTree): HeadOf<'files'>[] {
  const latest = new Map<string, HeadOf<'files'>>();
  for (const head of tree.fileEntries) {
    if (head.type !== 'files') continue;
    const targetId = tree.node(head.targetId)?.id;
    if (targetId) latest.set(`${head.origin} ${targetId}`, { ...head, targetId });
  }
  return [...latest.values()];
}

function runOf(tree: SessionTree, { targetId, sinceId }: HeadOf<'files'>, ends: Set<string>): Node[] {
  const target = tree.node(targetId);
  const nodes = target ? nodesOf(target.turn, target) : [];
  const since = sinceId === undefined ? undefined : tree.node(sinceId);
  const before = nodes.findLastIndex((node) => node !== target && (node === since || ends.has(node.id)));
  return nodes.slice(before + 1);
}

/** Whether it is the result of a command, a subagent or an unknown tool. Calls made together count alike. */
export const mayHaveChangedAnything = (node: Node): boolean => commandsBehind(node).length > 0;

/** Of the replies in a row that a result answers, those with such a call. With no reply, it stands for one itself. */
export function commandsBehind(node: Node): Node[] {
  if (node.type !== 'tool_result') return [];
  const replies: Node[] = [];
  for (const above of lineage(node)) {
    if (above.type === 'reply') replies.push(above);
    else if (replies.length > 0) break;
  }
  const isCommand = (name: string): boolean => ['run', 'agent', 'other'].includes(kindOfCall(name));
  if (replies.length === 0) return [node];
  return replies.filter(({ head }) => head.type === 'reply' && head.tools?.some(isCommand));
}

function explain(steps: FileChange[], { before, after }: FileChange): boolean {
  const reached = steps.reduce((content, step) => (step.before === content ? step.after : UNKNOWN), before);
  return steps.length > 0 && reached === after && after !== UNKNOWN;
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
