// What a line says, whatever its white space.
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

export const rawLinesOf = (text: string): string[] => (text ? text.replace(/\r?\n$/, '').split('\n') : []);

export const linesOf = (text: string): string[] => rawLinesOf(text).map(squeezed);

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
