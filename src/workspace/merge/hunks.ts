// How one text differs from another, as ranges of its lines.
import { diffArrays } from 'diff';
import { type Anchor, anchorsOf, type Comparable } from './anchors';
import { likeliestStart } from './layout';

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

export const hunksBetween = (from: string[], to: string[]): Hunk[] =>
  anchoredHunks({ from, to, anchors: anchorsOf(from, to) });

/** The hunks between two labelled texts, with `lines` as they are in the second text itself. */
export function labelledHunks(texts: Comparable, lines: string[]): Hunk[] {
  let growth = 0;
  return anchoredHunks(texts).map(({ start, end, lines: { length } }) => {
    const at = start + growth;
    growth += length - (end - start);
    return { start, end, lines: lines.slice(at, at + length) };
  });
}

function anchoredHunks({ from, to, anchors }: Comparable): Hunk[] {
  const rewritten = [{ start: 0, end: from.length, lines: to }];
  let maxEditLength = MOST_LINES_MATCHED;
  const inOrder = diffArrays(
    anchors,
    anchors.toSorted(([, a], [, b]) => a - b),
    { maxEditLength },
  );
  if (!inOrder) return rewritten;
  const ends = inOrder.flatMap(({ added, removed, value }) => (added || removed ? [] : value));
  const hunks: Hunk[] = [];
  let [at, toAt] = [0, 0];
  for (const [end, toEnd] of [...ends, [from.length, to.length] as Anchor]) {
    const isEmpty = at === end && toAt === toEnd;
    const parts = isEmpty ? [] : diffArrays(from.slice(at, end), to.slice(toAt, toEnd), { maxEditLength });
    if (!parts) return rewritten;
    for (const { added, removed, count, value } of parts) {
      if (added || removed) {
        if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
        Object.assign(hunks.at(-1) ?? {}, added ? { lines: value } : { end: at + count });
        maxEditLength -= count;
      }
      if (!added) at += count;
    }
    [at, toAt] = [end + 1, toEnd + 1];
  }
  return aligned(hunks, from, to);
}

/** Among equal lines a hunk could stand in several places. It takes the one where it is a whole block. */
function aligned(hunks: Hunk[], from: string[], to: string[]): Hunk[] {
  let growth = to.length - from.length;
  for (const [index, hunk] of [...hunks.entries()].reverse()) {
    const { start, end, lines } = hunk;
    growth -= lines.length - (end - start);
    if (start < end && lines.length > 0) continue;
    const [text, at, size] = start < end ? [from, start, end - start] : [to, start + growth, lines.length];
    const [above, below] = [hunks[index - 1]?.end ?? -1, hunks[index + 1]?.start ?? from.length + 1];
    let [up, down] = [0, 0];
    while (start - up > above + 1 && text[at - up - 1] === text[at + size - up - 1]) up++;
    while (end + down < below - 1 && text[at + down] === text[at + size + down]) down++;
    const shift = likeliestStart(text, at - up, at + down) - at;
    hunk.start += shift;
    hunk.end += shift;
    if (start === end) hunk.lines = text.slice(at + shift, at + shift + size);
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
