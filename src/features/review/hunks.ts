// The hunks of a file to review, each with the turns that made it.
import type { Blobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { changeBetween, reversed, stateAfter, stateBefore } from '../../tree/file-change';
import { storeText, textOf } from '../../workspace/merge/file';
import { type Hunk, hunksBetween, joinLines, splitLines, withHunks } from '../../workspace/merge/hunks';
import type { FileToReview } from './files';
import type { ReviewStep } from './steps';

export interface ReviewHunk {
  /** Its lines in the file on disk, from 0. There are none where it only removes. */
  start: number;
  added: string[];
  removed: string[];
  steps: ReviewStep[];
  /** Some of its lines are the user's, written over the agent's. */
  hasOwnEdits: boolean;
}

/** Where a line came from: its place in the file without the changes, or a step. */
type Source = number | { step: ReviewStep; isOwnEdit: boolean };

/** Undefined for a file that is no text, or is not known. */
export async function hunksToReview(
  blobs: Blobs,
  { change, stages }: FileToReview,
): Promise<ReviewHunk[] | undefined> {
  const linesOf = async (state: FileState): Promise<string[] | undefined> => {
    const text = state.content === null ? '' : await textOf(blobs, state);
    return text === undefined ? undefined : splitLines(text);
  };
  const first = await linesOf(stateBefore(change));
  if (!first) return undefined;
  let [lines, sources]: [string[], Source[]] = [first, [...first.keys()]];
  const removers = new Map<Source, ReviewStep>();
  for (const { step, state, hasOverlap } of stages) {
    const next = await linesOf(state);
    if (!next) return undefined;
    const written = hasOverlap ? new Set(await linesOf(stateAfter(step.change))) : undefined;
    for (const { start, end, lines: added } of hunksBetween(lines, next).reverse()) {
      for (const source of sources.slice(start, end)) removers.set(source, step);
      const own = added.map((line) => ({ step, isOwnEdit: written?.has(line) === false }));
      sources = [...sources.slice(0, start), ...own, ...sources.slice(end)];
    }
    lines = next;
  }

  let shift = 0;
  return hunksBetween(first, lines).map((hunk: Hunk) => {
    const start = hunk.start + shift;
    shift += hunk.lines.length - (hunk.end - hunk.start);
    const writers = sources.slice(start, start + hunk.lines.length).filter((it) => typeof it !== 'number');
    const removed = first.slice(hunk.start, hunk.end);
    const steps = [
      ...writers.map(({ step }) => step),
      ...removed.flatMap((_, at) => removers.get(hunk.start + at) ?? []),
    ];
    const own = stages.map(({ step }) => step).filter((step) => steps.length === 0 || steps.includes(step));
    return {
      start,
      added: hunk.lines,
      removed,
      steps: [...new Map(own.map((step) => [`${step.sessionId} ${step.turnId}`, step])).values()],
      hasOwnEdits: writers.some(({ isOwnEdit }) => isOwnEdit),
    };
  });
}

/** What takes one hunk out of the file on disk, or with none given, all of them. */
export async function rejectionOf(
  blobs: Blobs,
  { change }: FileToReview,
  hunk?: ReviewHunk,
): Promise<FileChange> {
  const text = hunk && change.before !== null ? await textOf(blobs, stateAfter(change)) : undefined;
  if (!hunk || text === undefined) return { ...reversed(change), from: change.from };
  const back = { start: hunk.start, end: hunk.start + hunk.added.length, lines: hunk.removed };
  const content = await storeText(blobs, joinLines(withHunks(splitLines(text), [back])));
  return changeBetween(change.path, stateAfter(change), { ...stateAfter(change), content });
}
