// What one turn wrote in one file.
import { ONLY_NAMED } from '../../ingest/derive/change';
import type { Blobs } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { isExact, UNKNOWN } from '../../tree/file-change';
import type { Difference } from '../../tree/files';
import { textOf } from './turn-renames';
import { type Writing, writingBetween, writingsIn } from './writing';

export interface Written {
  writings: Writing[];
  /** It wrote the file whole over what is not known, so any of these lines may have been there. */
  rewritings: Writing[];
}

/**
 * Of a file that was made from a `source`, only the edits are new. `all` are the turn's single changes.
 */
export async function writtenBy(
  change: Difference,
  source: FileChange | undefined,
  all: FileChange[],
  blobs: Blobs,
): Promise<Written> {
  const stepsOf = (path: string): FileChange[] => all.filter((it) => it.path === path);
  const whole = source ? { ...change, before: source.before } : change;
  const isOneChange =
    isExact(whole) && [change, source ?? change].every(({ path }) => areJoined(stepsOf(path)));
  const steps = isOneChange ? [whole] : stepsOf(change.path);

  const [arrival] = steps;
  if (!isOneChange && source && arrival) {
    const { before } = stepsOf(arrival.from ?? source.path).at(-1) ?? source;
    // The hunks of a file that was not said to be moved have all its lines as new.
    steps[0] = { ...arrival, before, patch: arrival.from && arrival.patch };
  }

  const written: Written = { writings: [], rewritings: [] };
  for (const step of steps) {
    const isNamed = step.cause === ONLY_NAMED || (source !== undefined && step === steps[0]);
    if (step.before === UNKNOWN && !step.patch && !isNamed)
      written.rewritings.push(...(await writingsOf(blobs, { ...step, before: null })));
    else written.writings.push(...(await writingsOf(blobs, step)));
  }
  return written;
}

/** Otherwise the first and the last text may differ in what the user or git did. */
const areJoined = (steps: FileChange[]): boolean =>
  steps.every(
    ({ before, isGuess }, index) => !isGuess && (index === 0 || before === steps[index - 1]?.after),
  );

async function writingsOf(blobs: Blobs, { before, after, patch }: FileChange): Promise<Writing[]> {
  const [from, to] = [await textOf(blobs, before), await textOf(blobs, after)];
  if (from !== undefined && to !== undefined) return [writingBetween(from, to)];
  return writingsIn((await textOf(blobs, patch ?? null)) ?? '');
}
