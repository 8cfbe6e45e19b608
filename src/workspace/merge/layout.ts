// What blank lines and indentation say about which lines belong together, in any language.

export const isBlank = (line = ''): boolean => line.trim() === '';

/** Less than any for a blank line. */
export const indentOf = (line = ''): number => line.search(/\S/);

/** Of the places from `first` to `last`, the one where a block most likely begins. Of several, the last. */
export function likeliestStart(lines: string[], first: number, last: number): number {
  const depthAt = (at: number): number => indentOf(lines.slice(at, at + 3).find((line) => !isBlank(line)));
  let best = last;
  for (let at = last - 1; at >= first; at--)
    if ((depthAt(at) - depthAt(best) || indentOf(lines[at - 1]) - indentOf(lines[best - 1])) < 0) best = at;
  return best;
}

/** The indentation of the outermost of these lines. Infinity where all are blank. */
export const depthOf = (lines: string[]): number =>
  lines.reduce((least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))), Infinity);

/** None of them is inside another. */
export function isFlat(lines: string[]): boolean {
  const depth = depthOf(lines);
  return lines.every((line) => indentOf(line) <= depth);
}
