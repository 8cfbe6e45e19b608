// Which turns' changes one file has held, from moment to moment. Branches and forks share a folder, so this goes by
// time and not by the tree: a turn adds its change, a restore takes some out and puts some in, and so may the user.
import { without } from './collections';
import type { FileChange, FileState } from './entries';
import { type Content, isSameState, stateAfter, stateBefore, UNKNOWN } from './file-change';

/** What a turn did to the file at one entry. */
export interface FileStep {
  id: string;
  time: number;
  /** Its entry's place in its journal, for entries of one time. */
  seq: number;
  change: FileChange;
  /** It was made in a copy, and is in the folder only once it has been put there. */
  isAttempt: boolean;
}

export interface Restore {
  id: string;
  time: number;
  /** Undefined where it wrote nothing. */
  change: FileChange | undefined;
  /** The ids of the steps. Undefined where only the content tells. */
  merged: { out: string[]; in: string[] } | undefined;
  /** It did more than merge steps, so taking it back might drop an edit. */
  isOverwriting: boolean;
  /** It was asked for by name, and overrode what the user had done to the file. */
  isRescue: boolean;
  /** It wrote both sides of a conflict. */
  isMarking: boolean;
  isUndo: boolean;
  /** What it did to all files. */
  together: FileChange[];
}

/** Newest first. Each moment's shares its tail with the last's, so a long history stays small. */
type Held = { step: FileStep; rest: Held } | undefined;

function listOf(held: Held): FileStep[] {
  const steps: FileStep[] = [];
  for (; held; held = held.rest) steps.push(held.step);
  return steps.reverse();
}

const heldOf = (steps: FileStep[]): Held => steps.reduce<Held>((rest, step) => ({ step, rest }), undefined);

export class FileTimeline {
  /** Oldest first, on any branch. */
  readonly steps: FileStep[] = [];
  /** Those that left the file without a restore, as by `git reset`. */
  readonly discarded = new Set<FileStep>();
  /** Those that have come back, and that no restore has on record yet. */
  regained: FileStep[] = [];
  /** What it held when Coppice last knew, and since when. */
  last: { content: Content; time: number } | undefined;

  private held: Held;
  private readonly everDiscarded = new Set<FileStep>();
  private readonly moments: { time: number; seq: number; held: Held }[] = [];
  private readonly restores: { restore: Restore; before: Held; after: Held }[] = [];
  private readonly versions = new Map<Content, Held>();
  private readonly formerPaths: { path: string; until: number }[] = [];

  constructor(public path: string) {}

  /** Call these three in the order of time. */
  addStep(step: FileStep): void {
    this.steps.push(step);
    if (step.isAttempt) return;
    this.see(step.change.before, step.time);
    this.held = { step, rest: this.held };
    this.reach(step.change.after, step);
  }

  addRestore(restore: Restore): void {
    const { change, merged, time } = restore;
    if (change) this.see(change.before, time);
    const before = this.held;
    if (merged) {
      const [out, wanted] = [
        new Set(merged.out),
        new Set([...listOf(before).map(({ id }) => id), ...merged.in]),
      ];
      const steps = this.steps.filter(({ id }) => wanted.has(id) && !out.has(id));
      // A fork lists as out whatever the file lacked, and takes out nothing itself.
      for (const step of this.discarded)
        if (merged.in.includes(step.id) || (change && out.has(step.id))) this.discarded.delete(step);
      this.held = heldOf(steps);
    } else if (change) this.held = this.heldIn(change.after);
    this.restores.push({ restore, before, after: this.held });
    // A name that it only passed through is still free.
    const unwritten = this.last?.content === null ? null : UNKNOWN;
    this.reach(change ? change.after : unwritten, { time, seq: Infinity });
  }

  rename(to: string, time: number): void {
    this.formerPaths.push({ path: this.path, until: time });
    this.path = to;
  }

  /** A version that it has had before holds what it held then, however it came back. */
  see(content: Content, time: number): void {
    if (content === UNKNOWN || content === this.last?.content) return;
    if (this.versions.has(content)) {
      for (const step of listOf(this.held)) this.discarded.add(step);
      this.held = this.versions.get(content);
      for (const step of listOf(this.held)) this.discarded.delete(step);
      for (const step of this.discarded) this.everDiscarded.add(step);
    }
    this.versions.set(content, this.held);
    this.last = { content, time };
  }

  /** As `see`, and `heldAt` then knows this moment. A version that it has not had tells nothing. */
  seeAt(content: Content, { time, seq }: { time: number; seq: number }): void {
    if (!this.versions.has(content)) return;
    this.see(content, time);
    this.moments.push({ time, seq, held: this.held });
  }

  /** It holds these again, though no restore has put them back. */
  regain(steps: FileStep[]): void {
    this.regained = steps.filter((step) => this.discarded.delete(step));
    if (this.regained.length > 0) this.held = heldOf(this.inOrder([...this.heldNow, ...this.regained]));
  }

  /** Each once, oldest first. */
  inOrder(steps: Iterable<FileStep>): FileStep[] {
    const wanted = new Set(steps);
    return this.steps.filter((step) => wanted.has(step));
  }

  /** Whether or not they are back. */
  get onceDiscarded(): FileStep[] {
    return this.inOrder(this.everDiscarded);
  }

  /** What it holds unless something else has changed it. Undefined where nothing tells. */
  get expected(): Content | undefined {
    if (this.last) return this.last.content;
    return this.held ? this.held.step.change.after : this.steps[0]?.change.before;
  }

  /** Then the steps that the user had thrown away are lacking only because of that restore. */
  get isRescued(): boolean {
    const { restore, after } = this.restores.findLast((it) => it.restore.change) ?? {};
    return !!restore?.isRescue && after === this.held;
  }

  get heldNow(): FileStep[] {
    return listOf(this.held);
  }

  heldAt(time: number, seq: number): FileStep[] {
    return listOf(this.moments.findLast((it) => it.time < time || (it.time === time && it.seq <= seq))?.held);
  }

  /** The steps that restores had taken out by then, whether or not they came back. */
  restoredAwayBy(time: number): FileStep[] {
    return this.restores.flatMap(({ restore, before, after }) =>
      restore.time < time ? without(listOf(before), listOf(after)) : [],
    );
  }

  pathAt(time: number): string {
    return this.formerPaths.find(({ until }) => time < until)?.path ?? this.path;
  }

  /**
   * The latest restore that took out some of `wanted` and left no more than is `held`, with what the file held on
   * either side of it. Taking that back is exact, where putting its steps in again might not be.
   */
  wayBack(
    held: FileStep[],
    wanted: FileStep[],
  ): { restore: Restore; before: FileStep[]; after: FileStep[] } | undefined {
    for (const { restore, ...sides } of this.restores.toReversed()) {
      const [before, after] = [listOf(sides.before), listOf(sides.after)];
      const leadsThere = without(wanted, before).length === 0 && without(wanted, after).length > 0;
      if (
        restore.change &&
        !restore.isOverwriting &&
        !restore.isUndo &&
        leadsThere &&
        without(after, held).length === 0
      )
        return { restore, before, after };
    }
    return undefined;
  }

  /** Where restores, and nothing else, have turned one content into the file as it is since the last step: those. */
  restoresBetween(
    from: Content,
    fromTime: number,
    now: FileState,
  ): { restores: Restore[]; before: FileState; held: FileStep[] } | undefined {
    const since = Math.max(fromTime, this.steps.findLast(({ isAttempt }) => !isAttempt)?.time ?? 0);
    const restores: Restore[] = [];
    let state = now;
    for (const { restore, before } of this.restores.toReversed()) {
      const { change, time, isUndo } = restore;
      if (!change) continue;
      if (isUndo || time < since || !isSameState(stateAfter(change), state)) return undefined;
      restores.push(restore);
      state = stateBefore(change);
      if (state.content === from) return { restores, before: state, held: listOf(before) };
    }
    return undefined;
  }

  private reach(content: Content, { time, seq }: { time: number; seq: number }): void {
    this.moments.push({ time, seq, held: this.held });
    if (content !== UNKNOWN) this.versions.set(content, this.held);
    this.last = content === UNKNOWN ? undefined : { content, time };
  }

  /** Of a version that a restore wrote whole: one that the file has had, or that an attempt made. */
  private heldIn(content: Content, among = this.steps): Held {
    if (this.versions.has(content)) return this.versions.get(content);
    const index = among.findLastIndex(({ change }) => change.after === content);
    const step = among[index];
    return step ? { step, rest: this.heldIn(step.change.before, among.slice(0, index)) } : this.held;
  }
}
