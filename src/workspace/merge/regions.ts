// Which changes of the two sides of a merge have to be decided together.
import type { Hunk } from './hunks';
import { depthOf, indentOf, isBlank, isFlat } from './layout';

export type Range = Pick<Hunk, 'start' | 'end'>;

interface Region extends Range {
  hunks: Hunk[];
}

/**
 * Hunks that share a line, or that insert at one place, or one inside the other or in a block that it takes away.
 * Those that touch the `tangle` are decided together in any case.
 */
export function overlapping(lines: string[], hunks: Hunk[], tangle?: Range): Region[] {
  const regions: Region[] = [];
  const isTangled = ({ start, end }: Hunk): boolean => !!tangle && start <= tangle.end && tangle.start <= end;
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const region = regions.at(-1);
    const isTied = (above: Hunk): boolean =>
      [above, hunk].every(isTangled) ||
      leads(lines, above, hunk) ||
      trails(lines, hunk, above) ||
      isOutOfLine(lines, above, hunk);
    const isSamePlace = hunk.start === region?.start && hunk.end === region.end;
    if (region && (hunk.start < region.end || isSamePlace || region.hunks.findLast(isTied))) {
      region.hunks.push(hunk);
      region.end = Math.max(region.end, hunk.end);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return regions;
}

/** As a decorator or a comment that is added above a function which is deleted. */
function leads(lines: string[], added: Hunk, { start, end, lines: left }: Hunk): boolean {
  if (added.start !== start || added.end !== start || left.length > 0) return false;
  const isParagraph = isBlank(lines[start - 1]) && isBlank(lines[end - 1]);
  const isOnHead = isFlat(added.lines) && opensBlock(lines.slice(start, end), depthOf(added.lines));
  return !isBlank(added.lines.at(-1)) && (isParagraph || isOnHead);
}

const opensBlock = (lines: string[], depth: number): boolean =>
  indentOf(lines[0]) === depth && !isFlat(lines);

/** As a line that is added to the end of a block which is deleted, indented anew or followed by a new one. */
function trails(lines: string[], added: Hunk, { start, end, lines: left }: Hunk): boolean {
  if (added.start !== end || added.end !== end) return false;
  const isOuter = (line?: string): boolean => !isBlank(line) && indentOf(line) < indentOf(added.lines[0]);
  const isHeadEdited = isOuter(left.at(-1)) && indentOf(left.at(-1)) === indentOf(lines[end - 1]);
  return [...lines.slice(start, end), ...left].some(isOuter) && !isHeadEdited;
}

/** As a method that is added beside those which are indented anew. */
function isOutOfLine(lines: string[], above: Hunk, below: Hunk): boolean {
  const [added, { start, end, lines: left }] = above.start === above.end ? [above, below] : [below, above];
  if (added.start < added.end) return false;
  const [before, after] = [depthOf(lines.slice(start, end)), depthOf(left)];
  const isShifted = before !== after && after !== Infinity && before <= depthOf(added.lines);
  return isShifted && before !== Infinity && lines.slice(above.end, below.start).every(isBlank);
}

/** Of two insertions at one place, the longer, if it has the other at one end and leaves that in its block. */
export function containing(a: string[], b: string[]): string[] | undefined {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const more = long.length - short.length;
  const standsAt = (offset: number): boolean => short.every((line, at) => long[offset + at] === line);
  const wouldLead = isFlat(short) && opensBlock(long.slice(short.length), indentOf(short.at(-1)));
  const wouldTrail = depthOf(long.slice(0, more)) < indentOf(short[0]);
  return (standsAt(0) && !wouldLead) || (standsAt(more) && !wouldTrail) ? long : undefined;
}
