// How one text differs from another, as ranges of its lines.
import { diffArrays } from 'diff';

/** The lines of the old text from `start` up to `end` give way to `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Texts that differ in more lines than this count as rewritten, which is quick at any size. */
const MOST_LINES_MATCHED = 4000;

/** Each with its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function hunksBetween(from: string[], to: string[]): Hunk[] {
  const parts = diffArrays(from, to, { maxEditLength: MOST_LINES_MATCHED });
  if (!parts) return [{ start: 0, end: from.length, lines: to }];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, count, value } of parts) {
    if (added || removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
      Object.assign(hunks.at(-1) ?? {}, added ? { lines: value } : { end: at + count });
    }
    if (!added) at += count;
  }
  return slidDown(hunks, from);
}

/** Among equal lines a hunk could stand in several places. Two diffs of one change have to pick the same. */
function slidDown(hunks: Hunk[], from: string[]): Hunk[] {
  for (let index = hunks.length - 1; index >= 0; index--) {
    const [hunk, limit] = [hunks[index], (hunks[index + 1]?.start ?? from.length + 1) - 1];
    if (!hunk || (hunk.start < hunk.end && hunk.lines.length > 0)) continue;
    while (hunk.end < limit && from[hunk.end] === (hunk.lines[0] ?? from[hunk.start])) {
      hunk.lines.push(...hunk.lines.splice(0, 1));
      hunk.start++;
      hunk.end++;
    }
  }
  return hunks;
}

/** The lines from `start` up to `end`, with hunks that lie in order between those. */
export function withHunks(from: string[], hunks: Hunk[], start = 0, end = from.length): string[] {
  const pieces = hunks.flatMap((hunk, index) => [
    from.slice(hunks[index - 1]?.end ?? start, hunk.start),
    hunk.lines,
  ]);
  return [...pieces, from.slice(hunks.at(-1)?.end ?? start, end)].flat();
}

/** A last line with no line end may have come to stand before others. */
export function joinLines(lines: string[]): string {
  const end = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  return lines
    .map((line, at) => (at === lines.length - 1 || line.endsWith('\n') ? line : line + end))
    .join('');
}
