// A solved edit as the journal has it.
import { type Blobs, hashOf } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { isExact, UNKNOWN } from '../../tree/file-change';
import { LIMITS } from '../../tree/limits';
import { OVER_LIMIT } from '../../workspace/disk-reader';
import type { State } from './chain';
import type { SolvedEdit } from './solve';

/** The agent did not write out what the file then held, even where the disk tells. */
export const ONLY_NAMED = 'the transcript only names it';
const NOT_IN_TRANSCRIPT = 'the transcript does not hold all of it';
const MAY_HAVE_BEEN_THERE = 'the transcript does not tell what was there before, if anything';

type Sides = Pick<FileChange, 'before' | 'after' | 'isGuess'>;

const isTooLarge = ({ text }: State): boolean => Buffer.byteLength(text ?? '') > LIMITS.attachmentBytes;

function contentOf(state: State): string | null {
  if (state.text === null) return null;
  return state.text === undefined || isTooLarge(state) ? UNKNOWN : hashOf(Buffer.from(state.text));
}

/** It is `earlier` itself where that cannot be bettered. */
export async function changeOf(
  solved: SolvedEdit,
  earlier: FileChange | undefined,
  blobs: Blobs,
): Promise<FileChange> {
  const { edit, path, from, isExecutable } = solved;
  const sides = bestSides(solved, earlier);
  const isSame = (['before', 'after', 'isGuess'] as const).every((key) => earlier?.[key] === sides[key]);
  if (earlier && isSame && earlier.from === from) return earlier;

  for (const side of ['before', 'after'] as const) {
    const { text } = solved[side];
    const isNew = sides[side] !== UNKNOWN && sides[side] !== earlier?.[side];
    if (isNew && typeof text === 'string') await blobs.put(Buffer.from(text));
  }
  const modes = isExecutable ? ({ before: 'executable', after: 'executable' } as const) : earlier?.modes;
  const change = { path, ...sides, ...(from && { from }), ...(modes && { modes }) };
  if (isExact(change)) return change;
  // A move's hunks go with the file that came.
  const hunks = edit.movedTo && (!from || edit.command) ? undefined : edit.hunks;
  const patch = hunks ? await blobs.put(Buffer.from(hunks)) : undefined;
  return { ...change, cause: causeOf(solved, change), patch };
}

/** What was known earlier stays, as the disk and the agent's files have only moved on since. */
function bestSides(solved: SolvedEdit, earlier: FileChange | undefined): Sides {
  const factOn = (side: 'before' | 'after'): string | null => {
    if (earlier && !earlier.isGuess && earlier[side] !== UNKNOWN) return earlier[side];
    return solved[side].isGuess ? UNKNOWN : contentOf(solved[side]);
  };
  const facts = { before: factOn('before'), after: factOn('after') };
  const latest = { before: contentOf(solved.before), after: contentOf(solved.after) };
  const known = (sides: Sides): number => [sides.before, sides.after].filter((it) => it !== UNKNOWN).length;
  const agrees = (guess: Sides): boolean =>
    (['before', 'after'] as const).every((side) => [UNKNOWN, guess[side]].includes(facts[side]));

  const guesses = [...(earlier?.isGuess ? [earlier] : []), latest].filter(agrees);
  const best = guesses.reduce<Sides>((sofar, it) => (known(it) > known(sofar) ? it : sofar), facts);
  return best === facts ? facts : { before: best.before, after: best.after, isGuess: true };
}

function causeOf({ edit, from, before, after }: SolvedEdit, change: FileChange): string {
  if (isTooLarge(before) || isTooLarge(after)) return OVER_LIMIT;
  if (!edit.hunks && !edit.outlines && !edit.movedTo && typeof edit.after !== 'string') return ONLY_NAMED;
  if (change.before !== UNKNOWN) return NOT_IN_TRANSCRIPT;
  const mayBeNew = from !== undefined || edit.mayCreate || edit.before === null;
  return before.outline?.cause ?? (mayBeNew ? MAY_HAVE_BEEN_THERE : NOT_IN_TRANSCRIPT);
}
