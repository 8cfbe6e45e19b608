// What a bisect found, in the words that the journal keeps.
import { previewOfTurn } from '../../tree/summary';
import { previewOf, someOf } from '../../tree/text';
import { transferOf } from '../../tree/transfers';
import type { Bisected, Candidate, Finding } from './bisection';

/** The one change that broke it, if it came down to one. */
export const culpritOf = (finding: Finding): Candidate | undefined =>
  finding.type === 'found' && finding.suspects.length === 1 ? finding.suspects[0] : undefined;

export function describeFinding({ finding, carried }: Bisected): string {
  if (finding.type === 'untestable')
    return 'No turn could be checked: its files are not known, or the check exited with 125.';
  if (finding.type === 'found') {
    const culprit = culpritOf(finding);
    const tests = carried
      ? ` Each point was checked with ${someOf(carried.paths)} from ${nameOf(carried.from)}.`
      : '';
    if (culprit) return `The check first fails ${describeCulprit(culprit)}.${tests}`;
    const { suspects } = finding;
    const where = suspects.every(({ by }) => by === 'turn')
      ? `at one of ${rangeOf(suspects)}`
      : `with one of these: ${someOf([...new Set(suspects.map(nameOf))])}`;
    return `The check first fails ${where}. ${whyUntested(suspects)}${tests}`;
  }
  const { type, tested, untested } = finding;
  if (type === 'passes' && untested.length === 0)
    return 'The check passes at the end of this path, so no turn on it broke it.';
  if (type === 'passes')
    return `The check still passes at ${nameOf(tested)}, which leaves ${rangeOf(untested)}. ${whyUntested(untested)}`;
  if (untested.length === 0)
    return `The check fails at the start already, before any turn. ${tested.failure}`;
  return `The check fails at ${nameOf(tested)} already, which leaves ${rangeOf([...untested, tested])}. ${whyUntested(untested)}`;
}

function describeCulprit(culprit: Candidate): string {
  const { by, node, snapshot, changes } = culprit;
  if (by === 'turn') return `at ${nameOf(culprit)}, “${previewOf(node ? previewOfTurn(node.turn) : '', 60)}”`;
  const what = by === 'git' ? snapshot?.git?.summary : someOf(changes.map(({ path }) => path));
  return `with ${nameOf(culprit)} (${what})`;
}

function whyUntested(candidates: Candidate[]): string {
  const range = (wanted: Candidate['verdict']): string =>
    rangeOf(candidates.filter(({ verdict }) => verdict === wanted));
  const [unknown, skipped] = [range('unknown'), range('skipped')];
  return [unknown && `Files are not known at ${unknown}.`, skipped && `It was skipped at ${skipped}.`]
    .filter(Boolean)
    .join(' ');
}

export function nameOf({ by, node }: Candidate): string {
  if (!node) return 'the start';
  const { number } = node.turn;
  const transfer = transferOf(node.turn);
  if (by === 'turn') return transfer ? `the ${transfer.kind} after turn ${number}` : `turn ${number}`;
  const who =
    { git: 'what git brought in', others: 'a change left by another branch, session or restore' }[
      by as string
    ] ?? 'your edit';
  if (by === 'now') return `a change made since turn ${number}`;
  if (transfer) return `${who} after turn ${number}`;
  if (node.type !== 'prompt') return `${who} during turn ${number}`;
  return number > 1 ? `${who} after turn ${number - 1}` : `${who} before turn 1`;
}

export function rangeOf(candidates: Candidate[]): string {
  const [first, last] = [candidates[0], candidates.at(-1)];
  if (!first || !last || first === last) return first ? nameOf(first) : '';
  const areTurns = first.by === 'turn' && last.by === 'turn';
  return areTurns
    ? `turns ${first.node?.turn.number} to ${last.node?.turn.number}`
    : `${nameOf(first)} to ${nameOf(last)}`;
}
