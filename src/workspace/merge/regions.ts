// Which changes of the two sides of a merge have to be decided together.
import type { Hunk } from './hunks';
import { indentOf, isBlank } from './layout';

interface Region {
  start: number;
  end: number;
  hunks: Hunk[];
}

/** Hunks that share a line, or that insert at one place, or one inside the other or in a block that it takes away. */
export function overlapping(lines: string[], hunks: Hunk[]): Region[] {
  const regions: Region[] = [];
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const region = regions.at(-1);
    const isTied = (other: Hunk): boolean => leads(lines, other, hunk) || trails(lines, hunk, other);
    const isSamePlace = hunk.start === region?.start && hunk.end === region.end;
    if (region && (hunk.start < region.end || isSamePlace || region.hunks.some(isTied))) {
      region.hunks.push(hunk);
      region.end = Math.max(region.end, hunk.end);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return regions;
}

/** As a decorator or a comment that is added above a function which is deleted. */
const leads = (lines: string[], added: Hunk, { start, end, lines: left }: Hunk): boolean =>
  added.start === start &&
  added.end === start &&
  left.length === 0 &&
  isBlank(lines[start - 1]) &&
  isBlank(lines[end - 1]) &&
  !isBlank(added.lines.at(-1));

/** As a line that is added to the end of a block which is deleted, indented anew or followed by a new one. */
function trails(lines: string[], added: Hunk, { start, end, lines: left }: Hunk): boolean {
  if (added.start !== end || added.end !== end) return false;
  const isOuter = (line?: string): boolean => !isBlank(line) && indentOf(line) < indentOf(added.lines[0]);
  const isHeadEdited = isOuter(left.at(-1)) && indentOf(left.at(-1)) === indentOf(lines[end - 1]);
  return [...lines.slice(start, end), ...left].some(isOuter) && !isHeadEdited;
}
