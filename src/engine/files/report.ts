// What became of each file of a plan.
import type { FileChange } from '../../tree/entries';
import { changesNothing, UNKNOWN } from '../../tree/file-change';
import type { PlannedChange } from './plan/types';

export interface FileReport {
  path: string;
  result: 'restored' | 'created' | 'deleted' | 'already right' | 'marked' | 'kept' | 'unknown' | 'failed';
  cause?: string;
  /** It was renamed from this path, which is reported as deleted. */
  from?: string;
}

export const OTHER_BRANCH = 'its change was made on another git branch';

export const isUnfinished = ({ result }: FileReport): boolean =>
  ['marked', 'kept', 'unknown', 'failed'].includes(result);
export const wasWritten = ({ result }: FileReport): boolean =>
  ['restored', 'created', 'deleted', 'marked'].includes(result);

export function resultOf(change: FileChange): FileReport['result'] {
  if (changesNothing(change)) return 'already right';
  return change.before === null ? 'created' : change.after === null ? 'deleted' : 'restored';
}

export const reportOnWriting = (change: PlannedChange): FileReport => ({
  path: change.path,
  result: change.marked ? 'marked' : resultOf(change),
  from: change.from,
});

export function reportOnLeaving({
  path,
  after,
  cause,
  refusal,
  hold,
  conflictWith,
}: PlannedChange): FileReport {
  if (refusal) return { path, result: 'failed', cause: refusal };
  if (after === UNKNOWN) return { path, result: 'unknown', cause };
  if (conflictWith) return { path, result: 'kept', cause: `a conflict with ${conflictWith}` };
  return { path, result: 'kept', cause: hold === 'branch' ? OTHER_BRANCH : undefined };
}

/** A rename is one row. */
export function withoutOldNames<File extends { path: string; from?: string }>(files: File[]): File[] {
  const old = new Set(files.map(({ from }) => from));
  return files.filter(({ path }) => !old.has(path));
}
