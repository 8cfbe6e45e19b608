// What one change wrote, and which of that a file still holds.
import * as z from 'zod';
import { align, Target } from './align';
import { isTrivial, rawLinesOf, squeezed } from './lines';

/** The lines that a change added, among those that stood around them. */
export const writing = z.object({
  lines: z.array(z.string()),
  isAdded: z.array(z.boolean()),
  /** Its first and last line may be parts of lines, and where it stood is not known. */
  isHunk: z.boolean(),
  removed: z.array(z.string()),
});
export type Writing = z.infer<typeof writing>;

/** A shorter piece of a line could stand anywhere by chance. */
const SHORTEST_PIECE = 12;
/** So many lines on either side of a change tell its place. The rest of a long file would only fill the memory. */
const CONTEXT = 24;

export function writingBetween(before: string, after: string): Writing {
  const [from, to] = [rawLinesOf(before), rawLinesOf(after)];
  const shortest = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shortest && from[head] === to[head]) head++;
  while (head + tail < shortest && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const [start, rest] = [Math.max(0, head - CONTEXT), Math.max(0, tail - CONTEXT)];
  const middleOf = (lines: string[]): string[] => lines.slice(start, lines.length - rest);
  const { lines, isAdded, removed } = compared(middleOf(to), middleOf(from));

  const isKept = new Array<boolean>(to.length).fill(false);
  const added = new Set(lines.flatMap((line, at) => (isAdded[at] && !isTrivial(line) ? to[start + at] : [])));
  for (const [at, line] of to.entries()) {
    // An older twin of an added line stays in sight, or it would be taken for that line.
    const reach = isAdded[at - start] ? CONTEXT : added.has(line) ? 2 : -1;
    isKept.fill(true, Math.max(0, at - reach), at + reach + 1);
  }
  const kept = [...to.keys()].filter((at) => isKept[at]);
  return {
    lines: kept.map((at) => lines[at - start] ?? squeezed(to[at] ?? '')),
    isAdded: kept.map((at) => isAdded[at - start] ?? false),
    isHunk: false,
    removed,
  };
}

export function writingsIn(hunks: string): Writing[] {
  const bodies = hunks.replace(/^(---|diff|Index:) [^]*?(?=^@@)/m, (head, _, at) => (at === 0 ? '' : head));
  return bodies.split(/^@@.*\n/m).flatMap((hunk) => {
    const marked = hunk.replace(/\n$/, '').split('\n');
    const side = (sign: string): string[] =>
      marked.filter((line) => [sign, ' ', undefined].includes(line[0])).map((line) => line.slice(1));
    const found = compared(side('+'), side('-'));
    return found.isAdded.includes(true) || found.removed.length > 0 ? { ...found, isHunk: true } : [];
  });
}

function compared(rawLines: string[], rawBefore: string[]): Omit<Writing, 'isHunk'> {
  const [lines, before] = [rawLines.map(squeezed), new Target(rawBefore)];
  const places = align(lines, before);
  const [isAdded, stayed] = [places.map((place) => place === undefined), new Set(places)];
  // Blank lines that came with no other are a change of white space alone.
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (isAdded[end]) end++;
    if (lines.slice(start, end).every((line) => line === '')) isAdded.fill(false, start, end);
  }
  return { lines, isAdded, removed: before.lines.filter((line, at) => !stayed.has(at) && !isTrivial(line)) };
}

export const addedIn = ({ lines, isAdded }: Writing): string[] =>
  lines.filter((line, at) => isAdded[at] && !isTrivial(line));

/** The indices of the lines of a file that a change added. */
export function survivors(writing: Writing, file: Target): number[] {
  const { lines, isAdded, isHunk } = writing;
  if (!isAdded.includes(true)) return [];
  const starts = isHunk ? startsOf(lines, file) : [];
  const [start] = starts;
  if (start !== undefined)
    return starts.length > 1 ? [] : lines.flatMap((_, at) => (isAdded[at] ? start + at : []));

  const places = align(lines, file);
  const found: number[] = [];
  for (let from = isAdded.indexOf(true); from >= 0;) {
    const end = isAdded.indexOf(false, from);
    const to = end < 0 ? lines.length : end;
    for (const place of survivorsOfBlock(lines, places, from, to, file.lines)) found.push(place);
    from = isAdded.indexOf(true, to);
  }
  const isOnly = (place: number): boolean => file.places.get(file.lines[place] ?? '')?.length === 1;
  return isHunk && found.length === 1 ? found.filter(isOnly) : found;
}

/** Trivial lines count only while the block that they came in is still there. */
function survivorsOfBlock(
  lines: string[],
  places: (number | undefined)[],
  from: number,
  to: number,
  file: string[],
): number[] {
  const block = Array.from({ length: to - from }, (_, step) => from + step);
  const telling = new Set(block.filter((at) => !isTrivial(lines[at] ?? '')));
  const follows = (at: number): boolean => places[at] === (at === 0 ? 0 : (places[at - 1] ?? NaN) + 1);
  if (telling.size === 0) {
    const isHeld =
      block.every(follows) && (to < lines.length ? follows(to) : places[to - 1] === file.length - 1);
    return isHeld && !lines.every(isTrivial) ? block.flatMap((at) => places[at] ?? []) : [];
  }

  const left = [...telling].filter((at) => places[at] !== undefined);
  if (left.length * 2 > telling.size) return block.flatMap((at) => places[at] ?? []);
  const kept = new Set(left);
  for (const at of block) if (kept.has(at - 1) && follows(at)) kept.add(at);
  for (const at of block.toReversed()) if (kept.has(at + 1) && follows(at + 1)) kept.add(at);
  return [...kept].flatMap((at) => places[at] ?? []);
}

/** Where a hunk stands whole. */
function startsOf(hunk: string[], { lines: file, places }: Target): number[] {
  if (hunk.every(isTrivial)) return [];
  const mayBeCut = hunk.join('').length >= SHORTEST_PIECE;
  const last = hunk.length - 1;
  const fits = (piece: string, at: number, line: string | undefined): boolean => {
    if (line === undefined || line === piece || !mayBeCut || !piece) return line === piece;
    if (last === 0) return line.includes(piece);
    return at === 0 ? line.endsWith(piece) : at === last && line.startsWith(piece);
  };
  // Only its first and last line can be cut, so the second is looked up.
  const starts = last < 2 ? [...file.keys()] : (places.get(hunk[1] ?? '') ?? []).map((at) => at - 1);
  return starts.filter((start) => hunk.every((piece, at) => fits(piece, at, file[start + at])));
}
