// The pieces by which a text is known again in another, whatever its layout there.

/** Fewer words in a row are often the same by chance. */
const RUN = 6;
const SHORTEST = 8;
const LONGEST_LOGIN = 100;
/** An address or a path is one word. */
const WORD = /(?:\\(?=u[\da-f]{4}))?[\p{L}\p{N}]+(?:[./\\@_'’-]+[\p{L}\p{N}]+)*/gu;
/** What a search or an editor puts before a line. */
const LINE_NUMBERS = /^(?:[\s+-]*\d+[:\t→|-](?!\d\d))*/;
const BETWEEN_FIELDS = /["'`“”\t,;<>|]|: /;
const FILE_NAME = /[/\\]|^[^@]*\.\w{1,4}$/;
/** A mail address, a long number that is no date, or a clause of a script that has no spaces. */
const VALUE =
  /^(?:[^@/]+@[^@/]+\.\p{L}{2,}|(?!\d{4}-\d\d-\d\d)\d[\d-]{8,}|.*[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{8}.*)$/u;
/** It makes a few words in the middle of a line more than a turn of speech. */
const NAME_OR_NUMBER = /[\p{Lu}\d]/u;

export interface Passage {
  /** A hash of its words. */
  key: number;
  start: number;
  end: number;
  /** A `run` of words or a `value` may stand anywhere in a line. The other two are all of a short line or field. */
  extent: 'run' | 'value' | 'phrase' | 'word';
}

interface Hash {
  low: number;
  high: number;
}

interface Word extends Hash {
  start: number;
  end: number;
  opensField: boolean;
}

/** Of a file's passages. With `hasFields`, what stands between quotes or commas counts as a line of its own too. */
export function keysIn(text: string, hasFields = true): Float64Array {
  const keys: number[] = [];
  const addWhole = (words: Word[]): void => {
    const whole = words.length < RUN ? text.slice(words[0]?.start, words.at(-1)?.end ?? 0) : '';
    if (whole.length >= SHORTEST && (words.length > 1 || !FILE_NAME.test(whole))) keys.push(keyOf(words));
  };
  for (const words of linesIn(text)) {
    let field = 0;
    for (const [at, word] of words.entries()) {
      if (at + 1 >= RUN) keys.push(keyOf(words.slice(at + 1 - RUN, at + 1)));
      if (isValue(text, word)) keys.push(keyOf([word]));
      if (!hasFields || !(words[at + 1]?.opensField ?? field > 0)) continue;
      addWhole(words.slice(field, at + 1));
      field = at + 1;
    }
    addWhole(words);
  }
  return Float64Array.from(keys);
}

/** Line by line, the passages whose keys are sought. */
export function* passagesIn(text: string, isSought: (key: number) => boolean): Generator<Passage[]> {
  for (const words of linesIn(text)) {
    const found: Passage[] = [];
    for (const [at, first] of words.entries()) {
      const hash = { low: 0, high: 0 };
      for (let length = 1, last; length <= RUN && (last = words[at + length - 1]); length++) {
        const key = keyAfter(hash, last);
        if (!isSought(key)) continue;
        const [{ start }, { end }] = [first, last];
        const isWhole = first.opensField && (words[at + length]?.opensField ?? true);
        if (length === RUN) found.push({ key, start, end, extent: 'run' });
        else if (length === 1 && isValue(text, first)) found.push({ key, start, end, extent: 'value' });
        else if (isWhole || (length > 1 && NAME_OR_NUMBER.test(text.slice(start, end))))
          found.push({ key, start, end, extent: length > 1 ? 'phrase' : 'word' });
      }
    }
    if (found.length > 0) yield found;
  }
}

/** In a URL, what looks like an address is a password and a host. */
const isValue = (text: string, { start, end }: Word): boolean =>
  end - start >= SHORTEST &&
  VALUE.test(text.slice(start, end)) &&
  !/:\/\/[^\s/]*$/.test(text.slice(Math.max(0, start - LONGEST_LOGIN), start));

function* linesIn(text: string): Generator<Word[]> {
  for (const { 0: line, index } of text.matchAll(/.{8,}/g)) {
    const skipped = LINE_NUMBERS.exec(line)?.[0].length ?? 0;
    let end = index + skipped;
    yield (line.slice(skipped).match(WORD) ?? []).map((word, at) => {
      const start = text.indexOf(word, end);
      const isPlainGap = start === end + 1 && text[end] === ' ';
      const opensField = at === 0 || (!isPlainGap && BETWEEN_FIELDS.test(text.slice(end, start)));
      end = start + word.length;
      return wordOf(word.includes('\\u') ? unescaped(word) : word, start, end, opensField);
    });
  }
}

/** Programs print JSON with all but ASCII escaped. */
const unescaped = (word: string): string =>
  word.replace(/\\u([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

function wordOf(letters: string, start: number, end: number, opensField: boolean): Word {
  const word = { start, end, opensField, low: 0, high: 0 };
  for (let at = 0; at < letters.length; at++) mix(word, letters.charCodeAt(at), letters.charCodeAt(at));
  return word;
}

/** Two independent hashes, which together are too many to collide. */
function mix(hash: Hash, low: number, high: number): void {
  const [first, second] = [Math.imul(hash.low ^ low, 0x9e3779b1), Math.imul(hash.high ^ high, 0x85ebca6b)];
  hash.low = first ^ (first >>> 15);
  hash.high = second ^ (second >>> 15);
}

function keyAfter(hash: Hash, { low, high }: Word): number {
  mix(hash, low, high);
  return (hash.high >>> 11) * 2 ** 32 + (hash.low >>> 0);
}

function keyOf(words: Word[]): number {
  const hash = { low: 0, high: 0 };
  return words.reduce((_, word) => keyAfter(hash, word), 0);
}
