// What an editor or git does to a whole file as it saves: line ends, a byte order mark, and the end of the last line.
import { splitLines } from './hunks';

/** As its bytes read in Latin-1. */
const BOM = '\xef\xbb\xbf';

type Sides = [base: string, mine: string, theirs: string];

export const hasCrlf = (text: string): boolean => text.includes('\r\n');

/** The sides as if all were saved alike, so that none of that counts as an edit of a line. `save` is for their merge. */
export function savedAlike(sides: Sides): { plain: Sides; save: (text: string) => string } {
  const bare = withMyLineEnds(each(sides, (text) => (text.startsWith(BOM) ? text.slice(BOM.length) : text)));
  const hasBom = merged(each(sides, (text) => text.startsWith(BOM)));
  const endsLastLine = merged(each(bare, isEnded));
  const usesCrlf = hasCrlf(bare.slice(1).find((text) => text.includes('\n')) ?? '');
  return {
    plain: each(bare, (text) =>
      isEnded(text) ? text : text + (usesCrlf || text.endsWith('\r') ? '\r\n' : '\n'),
    ),
    save: (text) => (hasBom ? BOM : '') + (endsLastLine ? text : text.replace(/\r?\n$/, '')),
  };
}

function withMyLineEnds(sides: Sides): Sides {
  const [base, mine, theirs] = sides;
  if (hasCrlf(base) !== hasCrlf(theirs) || hasCrlf(base) === hasCrlf(mine) || !mine.includes('\n'))
    return sides;
  const likeMine = (text: string): string => text.replace(/\r?\n/g, hasCrlf(mine) ? '\r\n' : '\n');
  const myLines = new Set(splitLines(mine));
  const isConverted = likeMine(mine) === mine && splitLines(likeMine(base)).some((it) => myLines.has(it));
  return isConverted ? each(sides, likeMine) : sides;
}

const isEnded = (text: string): boolean => text === '' || text.endsWith('\n');

const merged = ([base, mine, theirs]: [boolean, boolean, boolean]): boolean =>
  mine === base ? theirs : mine;

const each = <Value>([base, mine, theirs]: Sides, of: (text: string) => Value): [Value, Value, Value] => [
  of(base),
  of(mine),
  of(theirs),
];
