// What an editor or git does to a whole file as it saves: line ends, a byte order mark, and the end of the last line.
import { splitLines } from './hunks';

/** As its bytes read in Latin-1. */
const BOM = '\xef\xbb\xbf';

type Texts = [base: string, mine: string, theirs: string];

export const hasCrlf = (text: string): boolean => text.includes('\r\n');

/** The texts as if all were saved alike, so that none of that counts as an edit of a line. `save` is for their merge. */
export function savedAlike(texts: Texts): { plain: Texts; save: (text: string) => string } {
  const bare = withMyLineEnds(each(texts, (text) => (text.startsWith(BOM) ? text.slice(BOM.length) : text)));
  const hasBom = mergeFlags(each(texts, (text) => text.startsWith(BOM)));
  const endsLastLine = mergeFlags(each(bare, isEnded));
  const usesCrlf = hasCrlf(bare.slice(1).find((text) => text.includes('\n')) ?? '');
  return {
    plain: each(bare, (text) =>
      isEnded(text) ? text : text + (usesCrlf || text.endsWith('\r') ? '\r\n' : '\n'),
    ),
    save: (text) => (hasBom ? BOM : '') + (endsLastLine ? text : text.replace(/\r?\n$/, '')),
  };
}

function withMyLineEnds(texts: Texts): Texts {
  const [base, mine, theirs] = texts;
  if (hasCrlf(base) !== hasCrlf(theirs) || hasCrlf(base) === hasCrlf(mine) || !mine.includes('\n'))
    return texts;
  const likeMine = (text: string): string => text.replace(/\r?\n/g, hasCrlf(mine) ? '\r\n' : '\n');
  const myLines = new Set(splitLines(mine));
  const isConverted = likeMine(mine) === mine && splitLines(likeMine(base)).some((it) => myLines.has(it));
  return isConverted ? each(texts, likeMine) : texts;
}

const isEnded = (text: string): boolean => text === '' || text.endsWith('\n');

const mergeFlags = ([base, mine, theirs]: [boolean, boolean, boolean]): boolean =>
  mine === base ? theirs : mine;

const each = <Value>([base, mine, theirs]: Texts, of: (text: string) => Value): [Value, Value, Value] => [
  of(base),
  of(mine),
  of(theirs),
];
