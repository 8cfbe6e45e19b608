// Bisecting a path in one scratch copy.
import type { CopyJob } from '../../engine/copies/job';
import type { Run } from '../../engine/runs/run';
import { type Bisected, Bisection, type Candidate, type Carried, type Finding } from './bisection';
import { Checker } from './checker';
import { culpritOf } from './finding';

/** By the names that test runners look for, as in `tests/a.py`, `a.spec.ts` and `ATest.java`. */
const TEST_FILE = /(^|[/._-])([Tt]est|[Ss]pec)s?([/._-]|$)|[a-z]Tests?\./;

type Outcome = Omit<Bisected, 'runs'>;

export async function bisectIn(
  job: CopyJob,
  run: Run,
  end: string | null,
  command: string,
): Promise<Bisected> {
  const checker = await Checker.begin(job, run, end, command);
  const words = new Set(command.split(/[\s;&|()<>'"=]+/).map((word) => word.replace(/^\.\//, '')));
  const isNamed = (path: string): boolean => words.has(path);
  const bisection = new Bisection(checker.candidates(), isNamed);
  const finding = await search(checker, bisection);
  const culprit = culpritOf(finding);
  const earlier = culprit
    ? await beforeItsTests(checker, bisection.candidates.indexOf(culprit))
    : finding.type === 'always fails' && (await beforeNamedTests(checker, isNamed));
  return { ...(earlier && earlier.finding.type === 'found' ? earlier : { finding }), runs: checker.runs };
}

async function search(checker: Checker, bisection: Bisection, carried?: Carried): Promise<Finding> {
  for (let next = bisection.next(); next; next = bisection.next())
    await checker.check(next, bisection.suspects, carried);
  return bisection.finding;
}

/** A change that passes the tests from before it may only have added the test for an earlier fault. */
async function beforeItsTests(checker: Checker, index: number): Promise<Outcome | undefined> {
  const earlier = checker.candidates().slice(0, index + 1);
  const [culprit, previous] = [earlier.pop(), earlier.at(-1)];
  const tests = culprit?.changes.filter(({ path, after }) => after !== null && TEST_FILE.test(path)) ?? [];
  if (!culprit || !previous || tests.length === 0) return undefined;
  const paths = tests.map(({ path }) => path);
  if (tests.length < culprit.changes.length) {
    await checker.check(culprit, [], { paths, from: previous });
    if (culprit.verdict !== 'passed') return undefined;
  }
  const carried = { paths, from: culprit };
  return { finding: await search(checker, new Bisection(earlier), carried), carried };
}

/** A test that was written after the break never passed on this path, but may on the files before it. */
async function beforeNamedTests(
  checker: Checker,
  isNamed: (path: string) => boolean,
): Promise<Outcome | undefined> {
  const candidates = checker.candidates();
  const paths = candidates.flatMap(({ changes }) =>
    changes.flatMap(({ path, before }) => (before === null && isNamed(path) ? path : [])),
  );
  const writes = ({ changes }: Candidate): boolean =>
    changes.some(({ path, after }) => after !== null && paths.includes(path));
  const from = candidates.findLast(writes);
  const carried = from && { paths: [...new Set(paths)], from };
  return carried && { finding: await search(checker, new Bisection(candidates), carried), carried };
}
