// Bisecting a path in one scratch copy, and what is said of it.
import type { Bisected, Bisection, Candidate, Finding } from '../../tree/bisection';
import { previewOf } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import { idBefore, pathTo, type Turn } from '../../tree/turns';
import { describeEnding } from '../../workspace/shell';
import type { Offer } from '../commands/result';
import type { Run } from '../runs/run';
import { runCheck } from './check';
import { bringInto, furnish, type Site } from './furnish';

/** The run stands at the turn that is being checked, so the tree shows where that is. */
export async function bisect(site: Site, run: Run, bisection: Bisection, command: string): Promise<Bisected> {
  let [runs, failure] = [0, ''];
  for (let next = bisection.next; next; next = bisection.next) {
    const at = (run.at = next.node?.head.id ?? null);
    if (runs++ === 0) await furnish(site, { at });
    else await bringInto(site, { at });
    site.report(`Checking ${nameOf(next)}. Still in question: ${rangeOf(bisection.suspects)}.`);
    const { verdict, ...ran } = await runCheck(site, command, at);
    site.signal.throwIfAborted();
    // One that something else killed has not passed.
    next.verdict = verdict === 'stopped' ? 'failed' : verdict;
    const lastLine = previewOf(ran.output.trim().split('\n').at(-1) ?? '');
    if (next.verdict === 'failed')
      failure = `${describeEnding(ran)}${lastLine && ` It ended on “${lastLine}”.`}`;
  }
  return { finding: bisection.finding, runs, failure };
}

/** The one turn that broke it, if it came down to one. */
export function culpritOf(finding: Finding): Turn | undefined {
  return finding.type === 'found' && finding.suspects.length === 1
    ? finding.suspects[0]?.node?.turn
    : undefined;
}

export function describeFinding({ finding, failure }: Bisected): string {
  if (finding.type === 'untestable')
    return 'No turn could be checked: its files are not known, or the check exited with 125.';
  if (finding.type === 'found') {
    const culprit = culpritOf(finding);
    if (culprit)
      return `The check first fails at turn ${culprit.number}, “${previewOf(culprit.prompt?.head.preview ?? '', 60)}”.`;
    return `The check first fails at one of ${rangeOf(finding.suspects)}. ${whyUntested(finding.suspects)}`;
  }
  const { type, tested, untested } = finding;
  if (type === 'passes' && untested.length === 0)
    return 'The check passes at the end of this path, so no turn on it broke it.';
  if (type === 'passes')
    return `The check still passes at ${nameOf(tested)}, which leaves ${rangeOf(untested)}. ${whyUntested(untested)}`;
  if (untested.length === 0) return `The check fails at the start already, before any turn. ${failure}`;
  return `The check fails at ${nameOf(tested)} already, which leaves ${rangeOf([...untested, tested])}. ${whyUntested(untested)}`;
}

export function offersFor(tree: SessionTree, culprit: Turn): Offer[] {
  const changes: Offer = { title: 'Show its changes', command: { type: 'diff', turn: culprit.id } };
  return [changes, ...waysBack(tree, culprit)].map((offer) => ({ ...offer, isLasting: true }));
}

/** A rewind goes only along the path to Current, and any branch can be bisected. */
function waysBack(tree: SessionTree, culprit: Turn): Offer[] {
  const [before, path] = [idBefore(culprit), pathTo(tree.leaf?.turn)];
  if (!path.includes(culprit))
    return before ? [{ title: 'Branch from before this', command: { type: 'branch', turn: before } }] : [];
  const to = tree.turn(before)?.id;
  const back = to ? { to } : { by: String(tree.leaf?.turn.number) };
  return [{ title: 'Rewind to before this', command: { type: 'rewind', ...back } }];
}

const nameOf = ({ node }: Candidate): string => (node ? `turn ${node.turn.number}` : 'the start');

function rangeOf(candidates: Candidate[]): string {
  const [first, last] = [candidates[0], candidates.at(-1)];
  if (!first || !last || first === last) return first ? nameOf(first) : '';
  return first.node
    ? `turns ${first.node.turn.number} to ${last.node?.turn.number}`
    : `the start to ${nameOf(last)}`;
}

function whyUntested(candidates: Candidate[]): string {
  const range = (wanted: Candidate['verdict']): string =>
    rangeOf(candidates.filter(({ verdict }) => verdict === wanted));
  const [unknown, skipped] = [range('unknown'), range('skipped')];
  return [unknown && `Files are not known at ${unknown}.`, skipped && `It was skipped at ${skipped}.`]
    .filter(Boolean)
    .join(' ');
}
