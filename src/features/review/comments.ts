// Comments on lines: how they follow an edit, and the prompt that they become.
import { codeBlock } from '../../tree/text';
import { hunksBetween, splitLines } from '../../workspace/merge/hunks';

/** From 0, with its last line. */
export interface LineRange {
  first: number;
  last: number;
}

/** Where these lines of a text are in a later version of it. Lines that were replaced give way to their replacement. */
export function followed(before: string, after: string, ranges: LineRange[]): LineRange[] {
  const lines = splitLines(after);
  const hunks = hunksBetween(splitLines(before), lines);
  const placeOf = (line: number, isLast: boolean): number => {
    let shift = 0;
    for (const { start, end, lines: added } of hunks) {
      if (line < start) break;
      if (line < end) {
        const within =
          added.length === end - start ? line - start : isLast ? Math.max(0, added.length - 1) : 0;
        return start + shift + within;
      }
      shift += added.length - (end - start);
    }
    return line + shift;
  };
  const inText = (line: number): number => Math.max(0, Math.min(line, lines.length - 1));
  return ranges.map(({ first, last }) => ({
    first: inText(placeOf(first, false)),
    last: inText(Math.max(placeOf(first, false), placeOf(last, true))),
  }));
}

export interface LineComment extends LineRange {
  path: string;
  /** The whole text that the lines are of. */
  text: string;
  said: string[];
  /** The lines as they were when it was written. */
  about: string;
}

const MOST_LINES_QUOTED = 30;

export const codeIn = (text: string, { first, last }: LineRange): string =>
  text
    .split(/\r?\n/)
    .slice(first, Math.min(last + 1, first + MOST_LINES_QUOTED))
    .join('\n');

export function asPrompt(comments: LineComment[]): string {
  const parts = comments.map(({ path, first, last, text, said, about }, index) => {
    const code = codeIn(text, { first, last });
    return [
      `${index + 1}. ${path}:${first + 1}${last > first ? `-${last + 1}` : ''}`,
      codeBlock(code),
      ...(about === code ? [] : ['When I wrote this comment, those lines were:', codeBlock(about)]),
      ...said,
    ].join('\n');
  });
  return [
    `Please address ${comments.length === 1 ? 'this review comment' : `these ${comments.length} review comments`}.`,
    ...parts,
  ].join('\n\n');
}
