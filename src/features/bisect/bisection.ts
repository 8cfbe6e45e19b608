// Finding the change on a path at which a check began to fail: a turn's, the user's, or git's.
import type { FileChange } from '../../tree/entries';
import { changeBetween, changesNothing, isExact, stateAfter, stateBefore } from '../../tree/file-change';
import { historyOf, type SnapshotEntry } from '../../tree/file-history';
import { type Stage, stagesOf } from '../../tree/files-at';
import { transferOf } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { type Node, pathTo } from '../../tree/turns';

/** A state of the files that is worth a run, and the change that led to it. */
export interface Candidate {
  /** `now` is the folder itself, where it has changed since the path's end. */
  by: 'start' | 'turn' | Stage | 'now';
  /** The entry after which the files stood so. Undefined is the start. */
  node: Node | undefined;
  /** The one that has the change, unless it is a turn's. */
  snapshot?: SnapshotEntry;
  changes: FileChange[];
  verdict?: 'passed' | 'failed' | 'skipped' | 'unknown';
  /** How the check ended where it failed. */
  failure?: string;
}

export type Finding =
  /** `suspects` are the changes that may have broken it. Mostly there is one. */
  | { type: 'found'; suspects: Candidate[] }
  /** `untested` are those beyond the one that was tested, where the check could not tell. */
  | { type: 'always fails' | 'passes'; tested: Candidate; untested: Candidate[] }
  | { type: 'untestable' };

/** Tests that every point is checked with, as they were at one of them. */
export interface Carried {
  paths: string[];
  from: Candidate;
}

export interface Bisected {
  finding: Finding;
  runs: number;
  carried?: Carried;
}

/** Of runs that look for a pass, between a start and an end that both fail. */
const MOST_PROBES = 12;

export class Bisection {
  private probes = 0;

  constructor(
    readonly candidates: Candidate[],
    /** Whether a file is one that the check names. */
    private readonly isNamed: (path: string) => boolean = () => false,
  ) {}

  /** The end first, then the start, then the middle of what lies between a pass and a failure. */
  next(): Candidate | undefined {
    const { good, bad } = this.bounds;
    const open = this.suspects.filter(({ verdict }) => !verdict);
    if (bad < 0)
      return good < 0 ? open.findLast(({ by }) => by !== 'now') : open.find(({ by }) => by === 'now');
    if (good < 0) return open[0] ?? this.probe();
    return open[(open.length - 1) >> 1] ?? this.laterMend(bad);
  }

  get suspects(): Candidate[] {
    const { good, bad } = this.bounds;
    return this.candidates.slice(good + 1, bad < 0 ? undefined : bad + 1);
  }

  /** Once there is no `next`. */
  get finding(): Finding {
    const { candidates, suspects, bounds } = this;
    const [good, bad] = [candidates[bounds.good], candidates[bounds.bad]];
    if (good && bad) return { type: 'found', suspects };
    if (bad) return { type: 'always fails', tested: bad, untested: suspects.slice(0, -1) };
    return good ? { type: 'passes', tested: good, untested: suspects } : { type: 'untestable' };
  }

  /** The last pass, and the first failure after it. */
  private get bounds(): { good: number; bad: number } {
    const good = this.candidates.findLastIndex(({ verdict }) => verdict === 'passed');
    return { good, bad: this.candidates.findIndex(({ verdict }, at) => at > good && verdict === 'failed') };
  }

  /** A start that fails in another way than the end may only lack the test, which passed somewhere in between. */
  private probe(): Candidate | undefined {
    const { candidates } = this;
    const failed = candidates.filter(({ verdict }) => verdict === 'failed');
    const adding = candidates.find(({ changes }) =>
      changes.some((it) => it.before === null && this.isNamed(it.path)),
    );
    const isOtherFailure = failed[0]?.failure !== failed.at(-1)?.failure;
    if (!(adding ?? isOtherFailure) || this.probes++ >= MOST_PROBES) return undefined;
    if (adding && !adding.verdict) return adding;

    const stretches: Candidate[][] = [[]];
    for (const candidate of candidates.slice(adding ? candidates.indexOf(adding) : 0)) {
      if (candidate.verdict) stretches.push([]);
      else if (candidate.by !== 'now') stretches.at(-1)?.push(candidate);
    }
    const [longest = []] = stretches.sort((a, b) => b.length - a.length);
    return longest[longest.length >> 1];
  }

  /** What broke it may have been mended, and something else broken since. */
  private laterMend(bad: number): Candidate | undefined {
    const broken = new Map(this.candidates[bad]?.changes.map((change) => [change.path, change.before]));
    const mayMend = ({ by, node, changes, verdict }: Candidate): boolean =>
      !verdict &&
      by !== 'now' &&
      (by === 'git' ||
        changes.some(
          ({ path, after }) =>
            broken.has(path) &&
            (by !== 'turn' || broken.get(path) === after || (node && transferOf(node.turn))),
        ));
    return this.candidates.slice(bad + 1).findLast(mayMend);
  }
}

/** The start, and each change on the path to an entry. */
export function candidatesOn(tree: SessionTree, end: string | null): Candidate[] {
  const { effects, snapshots } = historyOf(tree);
  const path = pathTo(tree.node(end));
  const candidates: Candidate[] = [{ by: 'start', node: undefined, changes: [] }];
  const latest = new Map<string, FileChange>();
  let [made, isSeen]: [FileChange[], boolean] = [[], false];
  const closeTurn = (node: Node | undefined): void => {
    if (made.length > 0) candidates.push({ by: 'turn', node, changes: made });
    made = [];
  };

  const addMarks = (snapshot: SnapshotEntry, node: Node, before: Node | undefined): void => {
    for (const [by, changes] of stagesOf(snapshot)) {
      if (by === 'git' ? !snapshot.git : changes.length === 0) continue;
      closeTurn(before);
      candidates.push({ by, node, snapshot, changes });
    }
  };

  for (const [index, node] of path.entries()) {
    const taken = snapshots.get(node.id) ?? [];
    if (node.type === 'prompt') isSeen = taken.some(({ listing }) => listing);
    // A transfer's first snapshot is taken before it writes.
    const isBefore = ({ moment }: SnapshotEntry): boolean =>
      moment !== 'start' || node.type === 'branch_summary';
    for (const snapshot of taken.filter(isBefore)) addMarks(snapshot, node, node.parent);
    for (const change of (effects.get(node.id) ?? []).filter((it) => !changesNothing(it))) {
      // With no snapshot, an edit outside the turns shows only in what the next turn found.
      const earlier = isSeen ? undefined : latest.get(change.path);
      const gap =
        earlier &&
        !made.includes(earlier) &&
        changeBetween(change.path, stateAfter(earlier), stateBefore(change));
      if (gap && isExact(gap) && !changesNothing(gap) && candidates.at(-1)?.node !== node.turn.prompt)
        candidates.push({ by: 'others', node: node.turn.prompt, changes: [gap] });
      latest.set(change.path, change);
      made.push(change);
    }
    for (const snapshot of node === path.at(-1) ? [] : taken)
      if (!isBefore(snapshot)) addMarks(snapshot, node, node);
    if (path[index + 1]?.turn !== node.turn) closeTurn(node);
  }
  return candidates;
}
