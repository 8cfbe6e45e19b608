// Bisecting a path in one scratch copy.
import { runCheck } from '../../engine/copies/check';
import { Checkout, type CopyJob, copyWorkspace, setUp } from '../../engine/copies/job';
import type { Run } from '../../engine/runs/run';
import { CoppiceError } from '../../tree/errors';
import { historyOf } from '../../tree/file-history';
import { snapshotAtStage } from '../../tree/files-at';
import type { Snapshot } from '../../tree/snapshot';
import { previewOf } from '../../tree/text';
import { describeEnding } from '../../workspace/shell';
import { type Bisected, Bisection, type Candidate, candidatesOn } from './bisection';
import { nameOf, rangeOf } from './finding';

/** The run stands at the turn that is being checked, so the tree shows where that is. */
export async function bisectIn(
  job: CopyJob,
  run: Run,
  end: string | null,
  command: string,
): Promise<Bisected> {
  const { session, signal } = job;
  const { tree } = session;
  await copyWorkspace(job);
  const checkout = await Checkout.of(job);
  const { contents, original } = checkout;
  const atEnd = await checkout.snapshotFor({ at: end, kind: 'exactly' });
  const since = end === tree.leafId ? await contents.changesBetween(atEnd, original).catch(() => []) : [];
  const candidates = (): Candidate[] => [
    ...candidatesOn(tree, end),
    ...(since.length > 0 ? [{ by: 'now', node: tree.node(end), changes: since } as const] : []),
  ];
  const words = new Set(command.split(/[\s;&|()<>'"=]+/).map((word) => word.replace(/^\.\//, '')));

  const snapshotOf = ({ by, node, snapshot }: Candidate): Promise<Snapshot> | Snapshot => {
    if (by === 'now') return original;
    const staged =
      by === 'start' || by === 'turn'
        ? undefined
        : snapshot && snapshotAtStage(historyOf(tree), snapshot, by);
    return staged ?? checkout.snapshotFor({ at: node?.id ?? null, kind: 'exactly', towards: tree.node(end) });
  };
  let [runs, isSetUp] = [0, false];
  /** `carried` are files that stay as they are at the end of the path. */
  const search = async (bisection: Bisection, carried: string[]): Promise<Bisected> => {
    const tests = await contents.statesIn(atEnd, carried);
    for (let next = bisection.next(); next; next = bisection.next()) {
      run.at = next.node?.id ?? null;
      const wanted = await snapshotOf(next);
      const unknown = await checkout
        .write({ ...wanted, files: new Map([...wanted.files, ...tests]) })
        .catch(ifLost);
      // A file that no snapshot can hold, such as a very large one, is the same in all unless a change names it.
      const changed = new Set(bisection.candidates.flatMap(({ changes }) => changes.map(({ path }) => path)));
      if (unknown?.some((path) => changed.has(path)) ?? true) {
        next.verdict = 'unknown';
        continue;
      }
      if (!isSetUp) await setUpOnce(job, checkout);
      isSetUp = true;
      const { suspects } = bisection;
      job.report(
        `Checking ${nameOf(next)}.${suspects.includes(next) ? ` Still in question: ${rangeOf(suspects)}.` : ''}`,
      );
      const isTurnsOwn = next.by === 'turn' && carried.length === 0;
      const { verdict, ...ran } = await runCheck(job, command, isTurnsOwn ? run.at : null);
      signal.throwIfAborted();
      runs++;
      // One that something else killed has not passed.
      next.verdict = verdict === 'stopped' ? 'failed' : verdict;
      const lastLine = previewOf(ran.output.trim().split('\n').at(-1) ?? '');
      next.failure = `${describeEnding(ran)}${lastLine && ` It ended on “${lastLine}”.`}`;
    }
    return { finding: bisection.finding, runs, carried };
  };

  const found = await search(new Bisection(candidates(), (path) => words.has(path)), []);
  // A test that was written after the break never passed on this path, but may on the files before it.
  const added = candidates().flatMap(({ changes }) =>
    changes.filter(({ path, before }) => before === null && words.has(path)),
  );
  if (found.finding.type !== 'always fails' || added.length === 0) return found;
  const carrying = await search(
    new Bisection(candidates()),
    added.map(({ path }) => path),
  );
  return carrying.finding.type === 'found' ? carrying : { ...found, runs };
}

function ifLost(error: unknown): undefined {
  if (!(error instanceof CoppiceError)) throw error;
}

async function setUpOnce(job: CopyJob, checkout: Checkout): Promise<void> {
  if (!job.recipe.setUp) return;
  const before = await checkout.look();
  await setUp(job);
  const made = await checkout.contents.changesBetween(before, await checkout.look());
  for (const { path } of made.filter(({ before }) => before === null)) checkout.spared.add(path);
}
