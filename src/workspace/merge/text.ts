// A three-way merge of lines. Git and the diff3 libraries also refuse changes that only touch; this merges them.
import { parseJson } from '../../tree/json';
import { type Hunk, hunksBetween, joinLines, splitLines, withHunks } from './hunks';
import { inOneOrder, type Side } from './moved-lines';
import { containing, overlapping } from './regions';
import { savedAlike } from './saving';

/** The two are the same unless changes overlap: there `mine` has my lines, and `theirs` has theirs. */
export interface Merged<Version> {
  mine: Version;
  theirs: Version;
}

/** The texts are a file's bytes, read as Latin-1. */
export function mergeTexts(base: string, mine: string, theirs: string): Merged<string> {
  const { plain, save } = savedAlike([base, mine, theirs]);
  const [from, my, their] = plain;
  const merged = mergeLines(splitLines(from), splitLines(my), splitLines(their));
  // Whether a line needs its comma depends on the lines below it.
  const breaksJson = merged.mine === merged.theirs && [my, their].every(isJson) && !isJson(merged.mine);
  return { mine: save(breaksJson ? my : merged.mine), theirs: save(breaksJson ? their : merged.theirs) };
}

const isJson = (text: string): boolean => parseJson(text) !== undefined;

function mergeLines(base: string[], mine: string[], theirs: string[]): Merged<string> {
  const [lines, my, their, tangle] = inOneOrder(base, mine, theirs);
  const [isMine, movedByMe] = [new Set(my.hunks), new Set(movedBy(my))];
  const movedByBoth = new Set(movedBy(their).filter((line) => movedByMe.has(line)));

  const all = [...my.hunks, ...their.hunks];
  const regions = overlapping(lines, all, tangle).map(({ start, end, hunks }): Merged<Hunk> => {
    const sideOf = (wanted: boolean): string[] | undefined => {
      const own = hunks.filter((hunk) => isMine.has(hunk) === wanted);
      return own.length > 0 ? withHunks(lines, own, start, end) : undefined;
    };
    const [left, right] = [sideOf(true), sideOf(false)];
    const onlyDelete = hunks.every((hunk) => hunk.lines.length === 0);
    // A line that each side has moved to another place would stand in both.
    const unopposed = (side: string[] = []): string[] | false =>
      !side.some((it) => movedByBoth.has(it)) && side;
    const agreed = onlyDelete
      ? []
      : left && right
        ? start === end && containing(left, right)
        : unopposed(left ?? right);
    const unchanged = lines.slice(start, end);
    return {
      mine: { start, end, lines: agreed || (left ?? unchanged) },
      theirs: { start, end, lines: agreed || (right ?? unchanged) },
    };
  });
  const textOf = (side: keyof Merged<Hunk>): string =>
    withHunks(
      lines,
      regions.map((region) => region[side]),
    ).join('');
  return { mine: textOf('mine'), theirs: textOf('theirs') };
}

function movedBy({ lines, againstBase, hunks }: Side): string[] {
  const anchored = new Set(againstBase.anchors.map(([, at]) => lines[at]));
  return hunks.flatMap((hunk) => hunk.lines.filter((line) => anchored.has(line)));
}

/** `edited` was made from `written`. This takes back its edits of the lines that `original` lacks. */
export function withWrittenLines(original: string, written: string, edited: string): string {
  const lines = splitLines(written);
  const added = hunksBetween(lines, splitLines(original));
  const kept = hunksBetween(lines, splitLines(edited)).filter(
    (edit) => !added.some(({ start, end }) => Math.max(start, edit.start) < Math.min(end, edit.end)),
  );
  return joinLines(withHunks(lines, kept));
}
