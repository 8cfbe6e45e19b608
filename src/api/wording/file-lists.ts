// What writing files will do, and what it did. Files that fare alike are named together.
import type { PlannedChange } from '../../engine/files/plan/types';
import { type FileReport, OTHER_BRANCH, resultOf, withoutOldNames } from '../../engine/files/report';
import type { PlannedCommit } from '../../features/commits/commit';
import { groupBy } from '../../tree/collections';
import { UNKNOWN } from '../../tree/file-change';
import { count, previewOf, someOf } from '../../tree/text';
import { sentences } from './result';

const [MOST_GROUPS, MOST_NAMED] = [8, 6];

/** In the order in which they are told: what did not come along is first. */
const TOLD: Record<FileReport['result'], string> = {
  failed: 'Failed',
  kept: 'Left unchanged',
  unknown: 'Not known there, so unchanged',
  marked: 'Written with conflict markers',
  deleted: 'Deleted',
  restored: 'Restored',
  created: 'Created',
  'already right': 'Already right',
};

export const nameOf = ({ path, from }: { path: string; from?: string }): string =>
  from ? `${previewOf(from, 70)} → ${previewOf(path, 70)}` : previewOf(path, 70);

/** What becomes of a file unless the user says otherwise. */
export function describePlanned(change: PlannedChange): string {
  const { refusal, after, hold, from, conflictWith = 'edits that no turn made' } = change;
  if (refusal) return `Will stay (${clause(refusal)})`;
  if (after === UNKNOWN) return 'Will stay (not known there)';
  if (hold === 'edited') return 'Will stay (you have changed its lines since)';
  if (hold === 'branch') return `Will stay (${OTHER_BRANCH})`;
  if (!hold && from) return 'Will be renamed';
  if (!hold) return `Will be ${resultOf(change) === 'restored' ? 'changed' : resultOf(change)}`;
  return `Will stay (a conflict with ${conflictWith}${after === null ? '; the turn has no such file' : ''})`;
}

/** A line for each fate. Deletions are first, so that no length of list hides one. */
export function describePlan(changes: PlannedChange[]): string[] {
  const weigh = ({ after, hold, refusal }: PlannedChange): number =>
    refusal || after === UNKNOWN ? 3 : hold ? 2 : after === null ? 0 : 1;
  const ordered = withoutOldNames(changes).sort((a, b) => weigh(a) - weigh(b));
  return grouped(ordered, (change, names) => `${describePlanned(change)}: ${names}`);
}

/** `restored` is the word for a file that got other content. */
export function describeReports(reports: FileReport[], restored = TOLD.restored): string {
  const order = Object.keys(TOLD);
  const ordered = withoutOldNames(reports).sort((a, b) => order.indexOf(a.result) - order.indexOf(b.result));
  const say = ({ result, cause, from }: FileReport, names: string): string =>
    `${from && result === 'created' ? 'Renamed' : { ...TOLD, restored }[result]}: ${names}${cause ? ` (${clause(cause)})` : ''}.`;
  return grouped(ordered, say).join(' ');
}

const clause = (sentence: string): string => sentence.replace(/\.$/, '').replace(/^It\b/, 'it');

/** Files of which `say` says the same share a line. */
function grouped<File extends { path: string; from?: string }>(
  files: File[],
  say: (file: File, names: string) => string,
): string[] {
  const groups = new Map<string, { first: File; paths: string[] }>();
  for (const file of files) {
    const group = groups.get(say(file, '')) ?? { first: file, paths: [] };
    groups.set(say(file, ''), group);
    group.paths.push(nameOf(file));
  }
  const all = [...groups.values()];
  const lines = all.slice(0, MOST_GROUPS).map(({ first, paths }) => {
    const names = paths.sort().slice(0, MOST_NAMED);
    const more = paths.length - names.length;
    return say(first, `${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`);
  });
  const others = all.slice(MOST_GROUPS).flatMap(({ paths }) => paths).length;
  return others > 0 ? [...lines, `And ${count(others, 'more file')}.`] : lines;
}

export const describeLeftOut = ({
  rewritten,
  edited,
  nested,
  gap,
  changedByHook = [],
}: Pick<PlannedCommit, 'rewritten' | 'edited' | 'nested' | 'gap'> & { changedByHook?: string[] }): string =>
  sentences(
    gap,
    rewritten.length > 0 && `Lines that you have since replaced are left out, in ${someOf(rewritten)}.`,
    edited.length > 0 &&
      `The commit has lines as the turns wrote them, without your later edits, in ${someOf(edited)}.`,
    changedByHook.length > 0 &&
      `A git hook changed ${someOf(changedByHook)}, so the commit may hold more than those turns.`,
    nested.length > 0 && `Left out, as part of another repository: ${someOf(nested)}.`,
  );

/** What overwriting the user's side of these conflicts does. A file with no lines to merge goes one way whole. */
export function describeOverwriting(conflicts: PlannedChange[]): string {
  const files = withoutOldNames(conflicts);
  const whole = groupBy(
    files.filter(({ marked, from }) => !marked && !from),
    ({ before, after }) => (after === null ? 'Deletes' : before === null ? 'Brings back' : 'Replaces'),
  );
  return sentences(
    ...[...whole].map(([verb, rows]) => `${verb} ${someOf(rows.map(({ path }) => path))}.`),
    files.some(({ marked, from }) => marked ?? from) &&
      'Overwrites only the lines that overlap; your other lines stay.',
  );
}
