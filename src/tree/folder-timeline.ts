// The timelines of all the files that a session and its relatives have changed in their folder.
import { attemptOf } from './attempts';
import { append, groupBy, without } from './collections';
import type { FileState, HeadOf } from './entries';
import { compacted, stateBefore, UNKNOWN } from './file-change';
import { type FileHistory, historyOf, type SnapshotEntry } from './file-history';
import { byMoment, type FileStep, FileTimeline, type Moment } from './file-timeline';
import { transferOf } from './transfers';
import type { SessionTree } from './tree';
import { lineage, type Node } from './turns';

/** How some files stood, by their paths of that time. */
export type View = Moment & { states: Map<string, FileState> };

type Event =
  | View
  | (Moment &
      (
        | { step: FileStep }
        | { restore: HeadOf<'restore'>; tree: SessionTree }
        | { renames: [string, string][] }
      ));

/** A file was found otherwise than it was last seen, and no turn or restore had done that. */
export interface Sighting extends Moment {
  file: FileTimeline;
  state: FileState;
}

export interface StepIn {
  file: FileTimeline;
  step: FileStep;
}

export class FolderTimeline {
  /** By the path that each has now. */
  readonly files = new Map<string, FileTimeline>();
  /** By the id of the entry that made them. */
  readonly steps = new Map<string, StepIn[]>();
  /** A fork or its source has run a turn in the folder since this session's last. */
  readonly hasRelativeGoneOn: boolean;
  /** Those of the folder itself, oldest first, each with the history that it belongs to. */
  readonly snapshots: { entry: SnapshotEntry; history: FileHistory }[] = [];
  /** By entry id, the git branch that its changes were made on. */
  readonly branches = new Map<string, string | undefined>();
  /** Of the session's own entries that changed files. No later one is earlier, whatever their agent's clock said. */
  private readonly clock: { seq: number; time: number }[] = [];
  private readonly events: Event[];
  /** As they were made, whatever has been forgotten. */
  private readonly restores: HeadOf<'restore'>[];
  /** When a turn last went on, or looked at the folder. */
  private lastTurnTime = 0;

  constructor(
    readonly tree: SessionTree,
    relatives: SessionTree[] = [],
  ) {
    const seen = new Set<string>();
    const [own, ownTurnTime] = [this.eventsOf(tree, seen), this.lastTurnTime];
    const events = (this.events = [...own, ...relatives.flatMap((it) => this.eventsOf(it, seen))]);
    this.hasRelativeGoneOn = this.lastTurnTime > ownTurnTime;
    this.snapshots.sort((a, b) => a.entry.time - b.entry.time);
    this.restores = [tree, ...relatives].flatMap((it) => historyOf(it).restores);
    for (const { left = [] } of this.restores) {
      const unseen = left.filter(({ id }) => !seen.has(id));
      for (const it of unseen) events.push({ ...it, seq: 0, step: { ...it, seq: 0, isAttempt: false } });
      for (const { id } of unseen) seen.add(id);
    }
    for (const { renames = [], time } of this.restores) this.backdate(renames, time);
    this.replay();
  }

  of(path: string): FileTimeline {
    const timeline = this.files.get(path) ?? new FileTimeline(path);
    this.files.set(path, timeline);
    return timeline;
  }

  /** Takes in renames that have just been found. Returns those that it could follow. */
  follow(renames: [string, string][]): [string, string][] {
    const earlier = this.backdate(renames, Date.now());
    if (earlier.length > 0) this.replay();
    const latest = { time: Date.now(), seq: Infinity, renames: this.rename(renames, Date.now()) };
    this.events.push(latest);
    return [...earlier, ...latest.renames];
  }

  /** Whether a turn or a restore changed a file between two times. */
  hasWritten(path: string, since: number, until: number): boolean {
    const steps = this.events.flatMap((it) =>
      'step' in it ? { time: it.time, changes: [it.step.change] } : [],
    );
    return [...steps, ...this.restores].some(
      ({ time, changes }) => time > since && time <= until && changes.some((it) => it.path === path),
    );
  }

  /** The files that restores wrote between two times. */
  restoredBetween(since: number, until: number): string[] {
    return this.restores.flatMap(({ time, changes }) =>
      time > since && time <= until ? changes.map(({ path }) => path) : [],
    );
  }

  /** Those that wrote files, oldest first. */
  restoresSinceLastTurn(): HeadOf<'restore'>[] {
    return this.events
      .flatMap((it) => ('restore' in it && it.time >= this.lastTurnTime ? it.restore : []))
      .filter(({ reason }) => reason !== 'undoing' && reason !== 'fork');
  }

  /** Goes on as if these had written nothing. The renames that they found still hold. */
  forget(restores: HeadOf<'restore'>[]): void {
    if (restores.length === 0) return;
    const paths = new Set<string>();
    for (const event of this.events.filter((it) => 'restore' in it)) {
      const { restore } = event;
      if (restores.includes(restore)) {
        for (const { path } of [...restore.changes, ...(restore.merged ?? [])]) paths.add(path);
        event.restore = { ...restore, changes: [], merged: [] };
      }
      // A fork only repeats what they had left.
      if (restore.reason === 'fork')
        event.restore = { ...restore, merged: restore.merged?.filter(({ path }) => !paths.has(path)) };
    }
    this.replay();
  }

  /** With no snapshots, a rename may be found only after turns have gone on under the new name. It came before those. */
  private backdate(renames: [string, string][], foundAt: number): [string, string][] {
    if (this.snapshots.length > 0 || renames.length === 0) return [];
    const steps = this.events.flatMap((it) => ('step' in it && it.time <= foundAt ? it.step : []));
    const byPath = groupBy(
      steps.sort((a, b) => a.time - b.time),
      ({ change }) => change.path,
    );
    return renames.filter(([from, to]) => {
      const [last, first] = [byPath.get(from)?.at(-1), byPath.get(to)?.[0]];
      if (!last || !first || first.change.before === null || first.time <= last.time) return false;
      return this.events.push({ time: first.time, seq: -1, renames: [[from, to]] });
    });
  }

  private replay(): void {
    for (const sighting of this.sightings()) sighting.file.see(sighting.state.content, sighting);
  }

  /** Makes the files' timelines anew. It stops at each sighting, which the caller must tell the file of. */
  *sightings(views: View[] = []): Generator<Sighting> {
    const bare = [...this.files.values()].filter(({ steps }) => steps.length === 0);
    this.files.clear();
    this.steps.clear();
    for (const event of [...this.events.sort(byMoment), ...views].sort(byMoment)) {
      if ('renames' in event) this.rename(event.renames, event.time);
      else if ('restore' in event) yield* this.addRestore(event.restore, event.tree);
      else if ('states' in event)
        for (const [path, state] of event.states) yield* sight(this.files.get(path), state, event);
      else {
        const { step } = event;
        const file = this.of(step.change.path);
        if (!step.isAttempt) yield* sight(file, stateBefore(step.change), step);
        file.addStep(step);
        append(this.steps, step.id, { file, step });
      }
    }
    for (const { path } of bare) this.of(path);
  }

  /** Returns those that it could follow: a path that has a history of its own stays another file. */
  private rename(renames: [string, string][], time: number): [string, string][] {
    return renames.filter(([from, to]) => {
      const timeline = this.files.get(from);
      if (!timeline || this.files.has(to)) return false;
      timeline.rename(to, time);
      this.files.delete(from);
      return this.files.set(to, timeline);
    });
  }

  timeOf(node: Node | undefined): number {
    return node ? Math.max(node.head.time, this.clock.findLast(({ seq }) => seq <= node.seq)?.time ?? 0) : 0;
  }

  /**
   * Gives the steps that a file held at an entry. Where that was seen, it is what the folder held at the time, be
   * it another branch's. Otherwise it is what the path to the entry did, with what Coppice itself had written by then.
   */
  heldAt(id: string | null): (file: FileTimeline) => FileStep[] {
    const history = historyOf(this.tree);
    const path = [...lineage(this.tree.node(id))];
    // An attempt that begins at Current looks at the user's folder first, and then at its copy.
    const sawFolder = ({ id, type }: Node): boolean =>
      type === 'prompt' &&
      (history.snapshots.get(id)?.filter(({ moment }) => moment === 'start').length ?? 0) > 1;
    const seen = path.find((node) => !attemptOf(node.turn) || sawFolder(node));
    const isSeen = history.snapshots
      .get((seen?.turn.prompt ?? seen)?.id ?? '')
      ?.some(({ listing }) => listing);
    const byPath = new Set(
      (seen && isSeen ? path.slice(0, path.indexOf(seen)) : path).map((node) => node.id),
    );
    const time = this.timeOf(seen);
    return (file) => {
      const held = new Set(seen ? file.heldAt(time, seen.seq) : []);
      if (isSeen) return file.steps.filter((step) => held.has(step) || byPath.has(step.id));
      const takenOut = new Set(without(file.restoredAwayBy(time), held));
      return file.steps.filter((step) =>
        byPath.has(step.id) ? !takenOut.has(step) : held.has(step) && transferOf(this.tree.turn(step.id)),
      );
    };
  }

  private eventsOf(tree: SessionTree, seen: Set<string>): Event[] {
    const history = historyOf(tree);
    const events: Event[] = history.restores.map((restore) => ({
      time: restore.time,
      seq: Infinity,
      restore,
      tree,
    }));
    // A transfer's entry comes before its restore's, and already has the files' new names.
    for (const { transferId = null, renames } of history.restores) {
      const time = tree.node(transferId)?.head.time;
      if (renames && time !== undefined) events.push({ time, seq: -1, renames });
    }
    for (const entry of history.snapshotsById.values()) {
      const { listing, renames, time } = entry;
      const isAttempt = attemptOf(tree.turn(entry.targetId)) !== undefined;
      if (seen.has(entry.id)) continue;
      seen.add(entry.id);
      if (renames) events.push({ time: renamedAt(tree, entry), seq: -1, renames });
      if (listing && !isAttempt) this.snapshots.push({ entry, history });
      this.lastTurnTime = Math.max(this.lastTurnTime, time);
    }

    let time = 0;
    const nodes = [...history.effects.keys()].flatMap((id) => tree.node(id) ?? []);
    for (const { id, seq, head, turn } of nodes.sort((a, b) => a.seq - b.seq)) {
      time = Math.max(time, head.time);
      if (tree === this.tree) this.clock.push({ seq, time });
      if (seen.has(id)) continue;
      seen.add(id);
      const isAttempt = attemptOf(turn) !== undefined;
      const snapshot = history.seenBy.get(id) ?? history.snapshots.get(turn.prompt?.id ?? id)?.at(-1);
      this.branches.set(id, history.branches.get(snapshot?.id ?? ''));
      for (const changes of groupBy(history.effects.get(id) ?? [], ({ path }) => path).values())
        for (const change of compacted(changes))
          events.push({ time, seq, step: { id, time, seq, change, isAttempt } });
    }
    this.lastTurnTime = Math.max(this.lastTurnTime, time, tree.turns.at(-1)?.last.head.time ?? 0);
    return events;
  }

  private *addRestore(entry: HeadOf<'restore'>, tree: SessionTree): Generator<Sighting> {
    const { id, time, reason, move, merged, overwritten = [], marked = [], renames = [] } = entry;
    // An Undo is announced before it writes, and counts once it has.
    if (reason === 'undoing') return;
    this.rename(renames, time);
    const changes = new Map((reason === 'fork' ? [] : entry.changes).map((change) => [change.path, change]));
    const inForce = (ids: string[]): string[] => ids.map((it) => tree.node(it)?.id ?? it);
    const steps = new Map(merged?.map((it) => [it.path, { out: inForce(it.out), in: inForce(it.in) }]));
    for (const path of new Set([...changes.keys(), ...steps.keys()])) {
      const change = changes.get(path);
      const restore = {
        id,
        time,
        change,
        together: entry.changes,
        isOverwriting: overwritten.includes(path) && !marked.includes(path),
        isRescue: !move && overwritten.includes(path),
        isMarking: marked.includes(path),
        isUndo: reason === 'undo',
        isFork: reason === 'fork',
      };
      if (change) yield* sight(this.of(path), stateBefore(change), { time, seq: Infinity });
      this.of(path).addRestore({ ...restore, merged: steps.get(path) });
    }
  }
}

function* sight(
  file: FileTimeline | undefined,
  state: FileState,
  { time, seq }: Moment,
): Generator<Sighting> {
  if (file && state.content !== UNKNOWN && state.content !== file.seen) yield { file, state, time, seq };
}

/** What the same command changed in a renamed file is recorded under its new name, so the rename comes first. */
function renamedAt(tree: SessionTree, { renames = [], changes, targetId, time }: SnapshotEntry): number {
  const newNames = new Set(renames.map(([, to]) => to));
  return (changes.some(({ path }) => newNames.has(path)) && tree.node(targetId)?.head.time) || time;
}
