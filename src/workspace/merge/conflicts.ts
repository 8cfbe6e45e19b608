// Texts with git's conflict markers, and what someone made of a conflict.
import { without } from '../../tree/collections';
import { hunksBetween, joinLines, splitLines, withHunks } from './hunks';
import { hasCrlf } from './saving';
import type { Merged } from './text';

export const hasMarkers = (text = ''): boolean => /^<{7} [^]*^>{7} /m.test(text);

/** One text with both versions of each place where the two differ, marked as git marks them. */
export function withMarkers({ mine, theirs }: Merged<string>, names: Merged<string>): string {
  const [lines, end] = [splitLines(mine), hasCrlf(mine) ? '\r\n' : '\n'];
  const marked = hunksBetween(lines, splitLines(theirs)).map((hunk) => ({
    ...hunk,
    lines: [
      [`<<<<<<< ${names.mine}${end}`],
      lines.slice(hunk.start, hunk.end),
      [`=======${end}`],
      hunk.lines,
      [`>>>>>>> ${names.theirs}${end}`],
    ].flat(),
  }));
  return joinLines(withHunks(lines, marked));
}

/** The side `mine` of what `withMarkers` made. */
export const mineIn = (marked: string): string =>
  marked.replace(/^<{7} .*\r?\n([^]*?)^={7}\r?\n[^]*?^>{7} .*(?:\r?\n)?/gm, '$1');

/** Their side of each conflict, with those of my lines there that `resolved` has kept. */
export function withKeptLines({ mine, theirs }: Merged<string>, resolved: string): string {
  const lines = splitLines(theirs);
  const conflicts = hunksBetween(lines, splitLines(mine));
  const [myLines, onlyMine] = [new Set(splitLines(mine)), new Set(without(splitLines(mine), lines))];
  const kept = hunksBetween(lines, splitLines(resolved)).flatMap((edit) => {
    // A block of mine may have been put anywhere, with lines that both sides have, such as its closing brace.
    if (edit.lines.every((it) => myLines.has(it)) && edit.lines.some((it) => onlyMine.has(it))) return edit;
    const near = conflicts.filter(({ start, end }) => start <= edit.end && edit.start <= end);
    const opposed = new Set(near.flatMap((conflict) => conflict.lines));
    const own = edit.lines.filter((line) => opposed.has(line));
    return own.length === 0
      ? []
      : { ...edit, end: own.length < edit.lines.length ? edit.start : edit.end, lines: own };
  });
  return joinLines(withHunks(lines, kept));
}

/** `marked` with its conflicts as they are in `resolved`, and without the other changes that this has. */
export function withResolutions(marked: string, resolved: string): string {
  const lines = splitLines(marked);
  let isInside = false;
  const inConflict = lines.map((line) => {
    const isIn = isInside || line.startsWith('<<<<<<< ');
    isInside = isIn && !line.startsWith('>>>>>>> ');
    return isIn;
  });
  const linesWhere = (wanted: boolean): string[] => lines.filter((_, at) => inConflict[at] === wanted);
  // A side may have been put somewhere else.
  const telling = new Set(without(linesWhere(true), linesWhere(false)));
  const resolutions = hunksBetween(lines, splitLines(resolved)).filter(
    (edit) =>
      inConflict.slice(Math.max(0, edit.start - 1), edit.end + 1).includes(true) ||
      edit.lines.some((it) => telling.has(it)),
  );
  return joinLines(withHunks(lines, resolutions));
}
