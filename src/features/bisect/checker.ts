// Runs a check on the files as they stood at any point of a path, all in one scratch copy.
import { runCheck } from '../../engine/copies/check';
import { Checkout, type CopyJob, copyWorkspace, setUp } from '../../engine/copies/job';
import type { Run } from '../../engine/runs/run';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { historyOf } from '../../tree/file-history';
import { snapshotAtStage } from '../../tree/files-at';
import type { Snapshot } from '../../tree/snapshot';
import { previewOf } from '../../tree/text';
import { describeEnding } from '../../workspace/shell';
import { type Candidate, candidatesOn, type Carried } from './bisection';
import { nameOf, rangeOf } from './finding';

export class Checker {
  runs = 0;
  private readonly changed: Set<string>;

  private constructor(
    private readonly job: CopyJob,
    private readonly run: Run,
    private readonly checkout: Checkout,
    private readonly command: string,
    private readonly end: string | null,
    /** What has changed in the folder since the end of the path. */
    private readonly since: FileChange[],
  ) {
    this.changed = new Set(this.candidates().flatMap(({ changes }) => changes.map(({ path }) => path)));
  }

  /** The run stands at the turn that is being checked, so the tree shows where that is. */
  static async begin(job: CopyJob, run: Run, end: string | null, command: string): Promise<Checker> {
    await copyWorkspace(job);
    const checkout = await Checkout.of(job);
    const { contents, original } = checkout;
    const atEnd = await checkout.snapshotFor({ at: end, kind: 'exactly' });
    const isLeaf = end === job.session.tree.leafId;
    const since = isLeaf ? await contents.changesBetween(atEnd, original).catch(() => []) : [];
    return new Checker(job, run, checkout, command, end, since);
  }

  /** None of them has a verdict yet. */
  candidates(): Candidate[] {
    const { job, end, since } = this;
    const { tree } = job.session;
    const now: Candidate[] = since.length > 0 ? [{ by: 'now', node: tree.node(end), changes: since }] : [];
    return [...candidatesOn(tree, end), ...now];
  }

  /** Gives the candidate its verdict. */
  async check(candidate: Candidate, suspects: Candidate[], carried?: Carried): Promise<void> {
    const { job, run, checkout } = this;
    run.at = candidate.node?.id ?? null;
    if (!(await this.write(candidate, carried))) return void (candidate.verdict = 'unknown');
    if (this.runs === 0) await this.setUp();
    const open = suspects.includes(candidate) ? ` Still in question: ${rangeOf(suspects)}.` : '';
    job.report(`Checking ${nameOf(candidate)}.${open}`);
    const targetId = candidate.by === 'turn' && !carried ? run.at : null;
    const { verdict, ...ran } = await checkout.withoutLeftovers(() => runCheck(job, this.command, targetId));
    job.signal.throwIfAborted();
    this.runs++;
    // One that something else killed has not passed.
    candidate.verdict = verdict === 'stopped' ? 'failed' : verdict;
    const lastLine = previewOf(ran.output.trim().split('\n').at(-1) ?? '');
    candidate.failure = `${describeEnding(ran)}${lastLine && ` It ended on “${lastLine}”.`}`;
  }

  /** False where its files are not known. */
  private async write(candidate: Candidate, carried?: Carried): Promise<boolean> {
    const { checkout } = this;
    const wanted = await this.snapshotOf(candidate);
    const tests =
      carried && (await checkout.contents.statesIn(await this.snapshotOf(carried.from), carried.paths));
    const unknown = await checkout
      .write({ ...wanted, files: new Map([...wanted.files, ...(tests ?? [])]) })
      .catch(ifLost);
    // A file that no snapshot can hold, such as a very large one, is the same in all unless a change names it.
    return unknown !== undefined && !unknown.some((path) => this.changed.has(path));
  }

  private snapshotOf({ by, node, snapshot }: Candidate): Promise<Snapshot> | Snapshot {
    const { job, checkout, end } = this;
    const { tree } = job.session;
    if (by === 'now') return checkout.original;
    const staged =
      by === 'start' || by === 'turn'
        ? undefined
        : snapshot && snapshotAtStage(historyOf(tree), snapshot, by);
    return staged ?? checkout.snapshotFor({ at: node?.id ?? null, kind: 'exactly', towards: tree.node(end) });
  }

  private async setUp(): Promise<void> {
    const { job, checkout } = this;
    if (!job.recipe.setUp) return;
    const before = await checkout.look();
    await setUp(job);
    const made = await checkout.contents.changesBetween(before, await checkout.look());
    for (const { path } of made.filter(({ before }) => before === null)) checkout.spared.add(path);
  }
}

function ifLost(error: unknown): undefined {
  if (!(error instanceof CoppiceError)) throw error;
}
