// What one change wrote, and which of that a file still holds.
import { align, isTrivial, linesOf, squeezed } from './lines';

/** A file as a change left it, or as much of it as a hunk shows. */
export interface Writing {
  lines: string[];
  isAdded: boolean[];
  /** Its first and last line may be parts of lines, and where it stood is not known. */
  isHunk: boolean;
}

/** A shorter piece of a line could stand anywhere by chance. */
const SHORTEST_PIECE = 12;

export function writingBetween(before: string, after: string): Writing {
  const lines = linesOf(after);
  return { lines, isAdded: addedOf(lines, linesOf(before)), isHunk: false };
}

export function writingsIn(hunks: string): Writing[] {
  const bodies = hunks.replace(/^(---|diff|Index:) [^]*?(?=^@@)/m, (head, _, at) => (at === 0 ? '' : head));
  return bodies.split(/^@@.*\n/m).flatMap((hunk) => {
    const marked = hunk.replace(/\n$/, '').split('\n');
    const side = (sign: string): string[] =>
      marked
        .filter((line) => [sign, ' ', undefined].includes(line[0]))
        .map((line) => squeezed(line.slice(1)));
    const lines = side('+');
    const isAdded = addedOf(lines, side('-'));
    return isAdded.includes(true) ? { lines, isAdded, isHunk: true } : [];
  });
}

/** Blank lines that came with no other are a change of white space alone. */
function addedOf(lines: string[], before: string[]): boolean[] {
  const isAdded = align(lines, before).map((place) => place === undefined);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (isAdded[end]) end++;
    if (lines.slice(start, end).every((line) => line === '')) isAdded.fill(false, start, end);
  }
  return isAdded;
}

/** The indices of the lines of a file that a change added. */
export function survivors(writing: Writing, file: string[]): number[] {
  const { lines, isAdded, isHunk } = writing;
  const starts = isHunk ? startsOf(lines, file) : [];
  const [start] = starts;
  if (start !== undefined)
    return starts.length > 1 ? [] : lines.flatMap((_, at) => (isAdded[at] ? start + at : []));

  const places = align(lines, file);
  const found: number[] = [];
  for (let from = isAdded.indexOf(true); from >= 0;) {
    const end = isAdded.indexOf(false, from);
    const to = end < 0 ? lines.length : end;
    for (const place of survivorsOfBlock(lines, places, from, to, file)) found.push(place);
    from = isAdded.indexOf(true, to);
  }
  const isOnly = (place: number): boolean =>
    file.indexOf(file[place] ?? '') === file.lastIndexOf(file[place] ?? '');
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
function startsOf(hunk: string[], file: string[]): number[] {
  if (hunk.every(isTrivial)) return [];
  const mayBeCut = hunk.join('').length >= SHORTEST_PIECE;
  const last = hunk.length - 1;
  const fits = (piece: string, at: number, line: string | undefined): boolean => {
    if (line === undefined || line === piece || !mayBeCut || !piece) return line === piece;
    if (last === 0) return line.includes(piece);
    return at === 0 ? line.endsWith(piece) : at === last && line.startsWith(piece);
  };
  return [...file.keys()].filter((start) => hunk.every((piece, at) => fits(piece, at, file[start + at])));
}
