// Which lines of two texts are the same lines.
import { diffArrays } from 'diff';
import { groupBy } from '../../tree/collections';
import { indentOf } from '../../workspace/merge/layout';
import { isTrivial, squeezed } from './lines';

/** Past this, lines are paired only where each text has them once. */
const MOST_LINES_MATCHED = 1000;
/** A line found out of order is the same line if its neighbour came along, or it is too long for chance. */
const LONG_ENOUGH_TO_MOVE = 30;

const placesOf = (lines: string[]): Map<string, number[]> => groupBy(lines.keys(), (at) => lines[at] ?? '');

/** A text in which lines are looked for. One long file is held against every change that was ever made to it. */
export class Target {
  readonly lines: string[];
  readonly places: Map<string, number[]>;
  readonly indents: number[];

  constructor(rawLines: string[]) {
    this.lines = rawLines.map(squeezed);
    this.places = placesOf(this.lines);
    this.indents = rawLines.map((line) => indentOf(line));
  }

  /**
   * A line's block is the deeper lines below it, or its paragraph if it has none.
   * This looks only at `other`, so the lines between the two must be in the block.
   */
  isInBlockOf(line: number, other: number): boolean {
    const [own = 0, next = 0, indent = -1] = [line, line + 1, other].map((at) => this.indents[at]);
    if (next <= own) return indent >= own;
    return other > line && other < this.lines.length && (indent > own || indent < 0);
  }
}

/** For each line of `from`, its index in `to`, if it is still there. Trivial lines go with their neighbours. */
export function align(from: string[], target: Target): (number | undefined)[] {
  const { lines: to, places: placesInTo } = target;
  const pairs = new Array<number | undefined>(from.length).fill(undefined);
  const taken = new Set<number>();
  const pair = (a: number, b: number): void => {
    pairs[a] = b;
    taken.add(b);
  };
  const placesInFrom = placesOf(from);
  const shared = [...placesInFrom.keys()].filter((line) => placesInTo.has(line) && !isTrivial(line));
  const sharedIn = (places: Map<string, number[]>): number[] =>
    shared.flatMap((line) => places.get(line) ?? []).sort((a, b) => a - b);
  const [left, right] = [sharedIn(placesInFrom), sharedIn(placesInTo)];

  const isOnly = (line: string): boolean =>
    placesInFrom.get(line)?.length === 1 && placesInTo.get(line)?.length === 1;
  const placeOf = (line: string): number => placesInTo.get(line)?.[0] ?? 0;

  // Of several equal lines, each stays with the innermost block that has a line of its own.
  const indentAt = (index: number): number => target.indents[placeOf(from[index] ?? '')] ?? 0;
  for (const index of left.filter((it) => isOnly(from[it] ?? '')).sort((a, b) => indentAt(b) - indentAt(a))) {
    const place = placeOf(from[index] ?? '');
    for (const by of [1, -1])
      for (let [a, b] = [index + by, place + by]; target.isInBlockOf(place, b); a += by, b += by) {
        if (from[a] !== to[b] || pairs[a] !== undefined || taken.has(b) || isOnly(to[b] ?? '')) break;
        pair(a, b);
        if (!isTrivial(to[b] ?? '')) pair(index, place);
      }
  }

  const comparator = (a: number, b: number): boolean =>
    pairs[a] === undefined && !taken.has(b) ? from[a] === to[b] : pairs[a] === b;
  let [a, b] = [0, 0];
  for (const { added, removed, count } of diffArrays(left, right, {
    comparator,
    maxEditLength: MOST_LINES_MATCHED,
  }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++)
      pair(left[a + step] ?? 0, right[b + step] ?? 0);
    if (!added) a += count;
    if (!removed) b += count;
  }

  for (const index of left.filter((it) => pairs[it] === undefined)) {
    const line = from[index] ?? '';
    const place = placeOf(line);
    const hasCompany = [-1, 1].some(
      (by) => from[index + by] === to[place + by] && !isTrivial(to[place + by] ?? ''),
    );
    if (isOnly(line) && (hasCompany || line.length >= LONG_ENOUGH_TO_MOVE)) pair(index, place);
  }

  const spread = (index: number, place: number | undefined): void => {
    const isFree = place !== undefined && pairs[index] === undefined && !taken.has(place);
    if (isFree && from[index] === to[place]) pair(index, place);
  };
  const beside = (place: number | undefined, by: number): number | undefined =>
    place === undefined ? place : place + by;
  // Downwards first, since a closing brace belongs to what stands above it.
  for (let index = 0; index < from.length; index++)
    spread(index, index === 0 ? 0 : beside(pairs[index - 1], 1));
  for (let index = from.length - 1; index >= 0; index--) spread(index, beside(pairs[index + 1], -1));

  // What is left has lost both its neighbours, and is taken for the first of its like between the same pairs.
  const limits: number[] = [];
  for (let index = from.length - 1, limit = to.length; index >= 0; index--)
    limits[index] = limit = pairs[index] ?? limit;
  let passed = -1;
  for (const [index, line] of from.entries()) {
    const place = pairs[index] ?? placesInTo.get(line)?.find((it) => it > passed);
    if ((place ?? Infinity) < (limits[index] ?? 0)) spread(index, place);
    passed = pairs[index] ?? passed;
  }
  return pairs;
}
