// What bringing files along will do, and what it did, in words. Files that fare alike are named together.
import { type FileChange, UNKNOWN } from '../../tree/entries';
import { changesNothing } from '../../tree/files';
import { count, previewOf } from '../../tree/text';
import type { PlannedChange } from './plan';

export interface FileReport {
  path: string;
  result: 'restored' | 'created' | 'deleted' | 'already right' | 'kept' | 'unknown' | 'failed';
  cause?: string;
}

const [MOST_GROUPS, MOST_NAMED] = [8, 6];

/** In the order in which they are told: what did not come along is first. */
const TOLD: Record<FileReport['result'], string> = {
  failed: 'Failed',
  kept: 'Kept unchanged',
  unknown: 'Not known there, so unchanged',
  deleted: 'Deleted',
  restored: 'Restored',
  created: 'Created',
  'already right': 'Already right',
};

export const isUnfinished = ({ result }: FileReport): boolean =>
  ['kept', 'unknown', 'failed'].includes(result);
export const wasWritten = (report: FileReport): boolean =>
  !isUnfinished(report) && report.result !== 'already right';

export function resultOf(change: FileChange): FileReport['result'] {
  if (changesNothing(change)) return 'already right';
  return change.before === null ? 'created' : change.after === null ? 'deleted' : 'restored';
}

/** What becomes of a file unless the user says otherwise. */
export function fateOf(change: PlannedChange): string {
  if (change.refusal) return `Will stay (${clause(change.refusal)})`;
  if (change.after === UNKNOWN) return 'Will stay (not known there)';
  if (!change.conflict) return `Will be ${resultOf(change)}`;
  const forced = change.after === null ? '; overwriting deletes it' : '';
  return `Will stay (a conflict, with edits that no turn made${forced})`;
}

/** A line for each fate. Deletions are first, so that no length of list hides one. */
export function describePlan(plan: PlannedChange[]): string[] {
  const weigh = ({ after, conflict, refusal }: PlannedChange): number =>
    refusal || after === UNKNOWN ? 3 : conflict ? 2 : after === null ? 0 : 1;
  const ordered = plan.toSorted((a, b) => weigh(a) - weigh(b));
  return grouped(ordered, (change, names) => `${fateOf(change)}: ${names}`);
}

export function describeReports(reports: FileReport[]): string {
  const order = Object.keys(TOLD);
  const ordered = reports.toSorted((a, b) => order.indexOf(a.result) - order.indexOf(b.result));
  return grouped(
    ordered,
    ({ result, cause }, names) => `${TOLD[result]}: ${names}${cause ? ` (${clause(cause)})` : ''}.`,
  ).join(' ');
}

const clause = (sentence: string): string => sentence.replace(/\.$/, '').replace(/^It\b/, 'it');

/** Files of which `say` says the same share a line. */
function grouped<File extends { path: string }>(
  files: File[],
  say: (file: File, names: string) => string,
): string[] {
  const groups = new Map<string, { first: File; paths: string[] }>();
  for (const file of files) {
    const group = groups.get(say(file, '')) ?? { first: file, paths: [] };
    groups.set(say(file, ''), group);
    group.paths.push(file.path);
  }
  const all = [...groups.values()];
  const lines = all.slice(0, MOST_GROUPS).map(({ first, paths }) => {
    const names = paths
      .sort()
      .slice(0, MOST_NAMED)
      .map((path) => previewOf(path, 70));
    const more = paths.length - names.length;
    return say(first, `${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`);
  });
  const others = all.slice(MOST_GROUPS).flatMap(({ paths }) => paths).length;
  return others > 0 ? [...lines, `And ${count(others, 'more file')}.`] : lines;
}
