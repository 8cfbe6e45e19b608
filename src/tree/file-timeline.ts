// Which turns' changes one file has held, from moment to moment. Branches and forks share a folder, so this goes by
// time and not by the tree: a turn adds its change, a restore takes some out and puts some in, and so may the user.
import { without } from './collections';
import type { FileChange, FileState } from './entries';
import { type Content, isSameState, stateAfter, stateBefore, UNKNOWN } from './file-change';

export interface Moment {
  time: number;
  /** An entry's place in its journal, for entries of one time. */
  seq: number;
}

/** What a turn did to the file at one entry. */
export interface FileStep extends Moment {
  id: string;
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
  /** It is a fork's note of how the folder stood. */
  isFork: boolean;
  /** What it did to all files. */
  together: FileChange[];
}

export const byMoment = (a: Moment, b: Moment): number => a.time - b.time || a.seq - b.seq;

/** Newest first. Each moment's shares its tail with the last's, so a long history stays small. */
type Held = { step: FileStep; rest: Held } | undefined;

function listOf(held: Held): FileStep[] {
  const steps: FileStep[] = [];
  for (; held; held = held.rest) steps.push(held.step);
  return steps.reverse();
}

const heldOf = (steps: FileStep[]): Held => steps.reduce<Held>((rest, step) => ({ step, rest }), undefined);

export const areSameSteps = (a: FileStep[], b: FileStep[]): boolean =>
  a.length === b.length && without(a, b).length === 0;

export class FileTimeline {
  /** Oldest first, on any branch. */
  readonly steps: FileStep[] = [];
  /** Those that left the file without a restore, as by `git reset`. */
  readonly discarded = new Set<FileStep>();
  /** When each last did so, whether or not it is back. */
  readonly leftAt = new Map<FileStep, number>();
  /** When each last came back without a restore. */
  readonly returnedAt = new Map<FileStep, number>();
  /** What a turn or a restore last wrote, and when. */
  last: { content: Content; time: number } | undefined;
  /** That, or what it was found to hold since. */
  seen: Content = UNKNOWN;

  private held: Held;
  private readonly moments: (Moment & { held: Held })[] = [];
  private readonly restores: { restore: Restore; before: Held; after: Held }[] = [];
  private readonly versions = new Map<Content, Held>();
  private readonly formerPaths: { path: string; until: number }[] = [];

  constructor(public path: string) {}

  /** Call these four in the order of time. */
  addStep(step: FileStep): void {
    this.steps.push(step);
    if (step.isAttempt) return;
    this.held = { step, rest: this.held };
    this.reach(step.change.after, step);
  }

  addRestore(restore: Restore): void {
    const { change, merged, time } = restore;
    const before = this.held;
    if (merged) {
      // The fork knew less of what git had taken out and put back than its snapshots tell.
      const told = restore.isFork ? without(this.steps, this.leftAt.keys()) : this.steps;
      const among = (ids: Set<string>): FileStep[] => told.filter(({ id }) => ids.has(id));
      const [out, entered] = [among(new Set(merged.out)), among(new Set(merged.in))];
      for (const step of [...(change ? out : []), ...entered]) this.discarded.delete(step);
      this.held = heldOf(without(this.inOrder([...listOf(before), ...entered]), out));
    } else if (change) this.held = this.heldIn(change.after);
    this.restores.push({ restore, before, after: this.held });
    this.reach(change ? change.after : this.seen, { time, seq: Infinity });
  }

  rename(to: string, time: number): void {
    this.formerPaths.push({ path: this.path, until: time });
    this.path = to;
  }

  /** Something else has changed it, so that it holds `steps`. They may be new to it, as from under another name. */
  see(content: Content, { time, seq }: Moment, steps?: FileStep[]): void {
    if (content === UNKNOWN || content === this.seen) return;
    const before = this.held;
    if (this.hasHad(content)) this.held = this.versions.get(content);
    if (steps && !areSameSteps(steps, this.heldNow)) {
      this.steps.push(...without(steps, this.steps));
      this.steps.sort(byMoment);
      this.held = heldOf(this.inOrder(steps));
    }
    if (this.held !== before) {
      for (const step of without(listOf(before), this.heldNow)) {
        this.discarded.add(step);
        this.leftAt.set(step, time);
      }
      for (const step of without(this.heldNow, listOf(before))) this.returnedAt.set(step, time);
      for (const step of this.heldNow) this.discarded.delete(step);
    }
    this.seen = content;
    this.moments.push({ time, seq, held: this.held });
    this.versions.set(content, this.held);
  }

  /** A version that it has had before holds what it held then, unless more is known. */
  heldBy(content: Content): FileStep[] {
    return listOf(this.versions.get(content));
  }

  hasHad(content: Content): boolean {
    return this.versions.has(content);
  }

  /** Each once, oldest first. */
  private inOrder(steps: Iterable<FileStep>): FileStep[] {
    const wanted = new Set(steps);
    return this.steps.filter((step) => wanted.has(step));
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

  private reach(content: Content, { time, seq }: Moment): void {
    this.seen = content;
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
