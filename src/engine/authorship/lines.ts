// Which lines of two texts are the same lines.
import { diffArrays } from 'diff';
import { append } from '../../tree/collections';

/** Past this, lines are paired only where each text has them once. */
const MOST_LINES_MATCHED = 1000;
/** A line found out of order is the same line if its neighbour came along, or it is too long for chance. */
const LONG_ENOUGH_TO_MOVE = 30;
const BOILERPLATE = new Set(
  'if else elif fi do done end try catch finally return break continue pass default true false null nil none undefined err error self this 0 1 div'.split(
    ' ',
  ),
);

/** Of two texts' lines, as in git. */
export const ALIKE_ENOUGH = 0.5;

/** With no white space but what parts two words, so that formatting a line does not make it another. */
export const squeezed = (line: string): string =>
  line.replace(/\s+/g, ' ').replace(/(?<![\p{L}\p{N}_]) | (?![\p{L}\p{N}_])/gu, '');

export const linesOf = (text: string): string[] =>
  text
    ? text
        .replace(/\r?\n$/, '')
        .split('\n')
        .map(squeezed)
    : [];

/** Such a line stands in any file many times, and so tells nothing by itself. */
export const isTrivial = (line: string): boolean =>
  line.length < 200 &&
  (line.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => BOILERPLATE.has(word));

/** From 0 to 1: how many of their telling lines two texts share, of those in the longer. */
export function likeness(a: string[], b: string[]): number {
  const telling = (lines: string[]): Set<string> => new Set(lines.filter((line) => !isTrivial(line)));
  const [inA, inB] = [telling(a), telling(b)];
  return [...inA].filter((line) => inB.has(line)).length / Math.max(inA.size, inB.size, 1);
}

/** For each line of `from`, its index in `to`, if it is still there. Trivial lines go with their neighbours. */
export function align(from: string[], to: string[]): (number | undefined)[] {
  const pairs = new Array<number | undefined>(from.length).fill(undefined);
  const taken = new Set<number>();
  const pair = (a: number, b: number): void => {
    pairs[a] = b;
    taken.add(b);
  };
  const [placesInFrom, placesInTo] = [placesOf(from), placesOf(to)];
  const shared = [...placesInFrom.keys()].filter((line) => placesInTo.has(line) && !isTrivial(line));
  const sharedIn = (places: Map<string, number[]>): number[] =>
    shared.flatMap((line) => places.get(line) ?? []).sort((a, b) => a - b);
  const [left, right] = [sharedIn(placesInFrom), sharedIn(placesInTo)];

  const comparator = (a: number, b: number): boolean => from[a] === to[b];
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
    const [place = 0, ...others] = placesInTo.get(line) ?? [];
    const hasCompany = [-1, 1].some(
      (by) => from[index + by] === to[place + by] && !isTrivial(to[place + by] ?? ''),
    );
    const isOnly = others.length === 0 && placesInFrom.get(line)?.length === 1;
    if (isOnly && (hasCompany || line.length >= LONG_ENOUGH_TO_MOVE)) pair(index, place);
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

/** One long file is held against every change that was ever made to it. */
const knownPlaces = new WeakMap<string[], Map<string, number[]>>();

export function placesOf(lines: string[]): Map<string, number[]> {
  const known = knownPlaces.get(lines);
  if (known) return known;
  const places = new Map<string, number[]>();
  for (const [index, line] of lines.entries()) append(places, line, index);
  knownPlaces.set(lines, places);
  return places;
}
