// Text in the one form that queries, the index and the marks on a page all compare.

/** A stretch of a text, as offsets. */
export type Span = [from: number, to: number];

/** In folded text all that is not ASCII belongs to a word, which is also how SQLite's `ascii` tokenizer reads. */
export const IN_WORD = 'A-Za-z0-9\\u0080-\\uffff';

/** Where a later part of an identifier begins: `Limiter` in `rateLimiter`, or `2345` in `TS2345`. */
export const PART_START =
  `(?:(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\\d\\d+(?![${IN_WORD}])))` +
  `(?=[${IN_WORD}]{1,64}(?![${IN_WORD}]))`;

/** One character, with a kana's voicing mark. The `u` flag would make the search for it three times as slow. */
const BEYOND_ASCII = /[^\0-\x7f](?:(?<=[\ud800-\udbff])[\udc00-\udfff])?(?:\u3099|\u309a|\uff9e|\uff9f)?/g;
/** Not the voicing marks of kana nor the vowels of Indic scripts, which make other words. */
const ACCENT =
  /(?=\p{M})[\p{sc=Inherited}\p{sc=Hebrew}\p{sc=Arabic}](?<!\u3099|\u309a)|\u00ad|\u200c|\u200d/gu;
/** Scripts without spaces, in which each character is taken for a word, and any run of them for a phrase. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Emoji_Presentation}]\p{M}*/gu;
const SEPARATOR = /[^\p{L}\p{N}\p{M}\p{Emoji_Presentation}]/gu;
/** Letters that Unicode does not take apart. */
const PLAIN: Partial<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

const known = new Map<string, string>();

function foldCharacter(character: string): string {
  let folded = known.get(character);
  if (folded === undefined) {
    const bare = character.normalize('NFKD').replace(ACCENT, '');
    folded = bare
      .replace(/[^\0-\x7f]/gu, (letter) => PLAIN[letter.toLowerCase()] ?? letter.toLowerCase())
      .replace(SEPARATOR, ' ')
      .replace(UNSPACED, ' $& ');
    known.set(character, folded);
  }
  return folded;
}

/** Without accents, and in lower case but for ASCII, whose capitals tell the parts of an identifier. */
export const fold = (text: string): string => text.replace(BEYOND_ASCII, foldCharacter);

const WORD = new RegExp(`[${IN_WORD}]+`, 'g');

export const wordsIn = (text: string): string[] => fold(text).toLowerCase().match(WORD) ?? [];

export const comparablePath = (path: string): string => path.replaceAll('\\', '/').normalize().toLowerCase();

/** Takes spans of `fold(text)`, in order and apart, back to the text itself. */
export function unfold(text: string, spans: Span[]): Span[] {
  const changes = text.matchAll(BEYOND_ASCII);
  let next = changes.next().value;
  let shift = 0;
  const place = (offset: number, isEnd: boolean): number => {
    for (; next; next = changes.next().value) {
      const { index, 0: character } = next;
      const { length } = foldCharacter(character);
      const isAccentOnEnd = isEnd && length === 0 && offset === index + shift;
      if (offset <= index + shift && !isAccentOnEnd) break;
      if (offset < index + shift + length) return isEnd ? index + character.length : index;
      shift += length - character.length;
    }
    return offset - shift;
  };
  return spans.map(([from, to]) => [place(from, false), place(to, true)]);
}
