// The pieces by which a text is known again in another, whatever its layout there.

/** Fewer words in a row are often the same by chance. */
const RUN = 6;
const SHORTEST = 8;
/** An address or a path is one word. */
const WORD = /[\p{L}\p{N}]+(?:[./\\@_'’-]+[\p{L}\p{N}]+)*/gu;
/** What a search or an editor puts before a line. */
const LINE_NUMBERS = /^(?:[\s+-]*\d+[:\t→|-])*/;
const BETWEEN_FIELDS = /["'`“”\t,;<>|]|: /;
const FILE_NAME = /[/\\]|^[^@]*\.\w{1,4}$/;

export interface Passage {
  /** A hash of its words. */
  key: number;
  start: number;
  end: number;
  /** A `run` of words within a line, or else all of a short line or field. */
  extent: 'run' | 'phrase' | 'word';
}

interface Word {
  start: number;
  end: number;
  low: number;
  high: number;
}

/** With `hasFields`, what stands between quotes or commas counts as a line of its own too. */
export function* passagesIn(text: string, hasFields = true): Generator<Passage> {
  for (const { 0: line, index } of text.matchAll(/.{8,}/g)) {
    const skipped = LINE_NUMBERS.exec(line)?.[0].length ?? 0;
    const words = (line.slice(skipped).match(WORD) ?? []).map(wordsFrom(text, index + skipped));
    let field = 0;
    for (const [at, { end }] of words.entries()) {
      const next = words[at + 1];
      if (at + 1 >= RUN) yield passageOf(words.slice(at + 1 - RUN, at + 1));
      if (!hasFields || (next ? !BETWEEN_FIELDS.test(text.slice(end, next.start)) : field === 0)) continue;
      yield* whole(text, words.slice(field, at + 1));
      field = at + 1;
    }
    yield* whole(text, words);
  }
}

/** Gives each word, in order, its place after `end` and two independent hashes. */
function wordsFrom(text: string, end: number): (word: string) => Word {
  return (word) => {
    const start = text.indexOf(word, end);
    let [low, high] = [0, 0];
    for (end = start; end < start + word.length; end++) {
      low = mixed(low, text.charCodeAt(end), 0x9e3779b1);
      high = mixed(high, text.charCodeAt(end), 0x85ebca6b);
    }
    return { start, end, low, high };
  };
}

function mixed(hash: number, value: number, factor: number): number {
  const product = Math.imul(hash ^ value, factor);
  return product ^ (product >>> 15);
}

function whole(text: string, words: Word[]): Passage[] {
  if (words.length >= RUN) return [];
  const passage = passageOf(words);
  const { start, end, extent } = passage;
  return end - start < SHORTEST || (extent === 'word' && FILE_NAME.test(text.slice(start, end)))
    ? []
    : [passage];
}

function passageOf(words: Word[]): Passage {
  let [low, high] = [0, 0];
  for (const word of words) {
    low = mixed(low, word.low, 0x9e3779b1);
    high = mixed(high, word.high, 0x85ebca6b);
  }
  return {
    key: (high >>> 11) * 2 ** 32 + (low >>> 0),
    start: words[0]?.start ?? 0,
    end: words.at(-1)?.end ?? 0,
    extent: words.length === RUN ? 'run' : words.length > 1 ? 'phrase' : 'word',
  };
}

export const keysIn = (text: string, hasFields?: boolean): Float64Array =>
  Float64Array.from(passagesIn(text, hasFields), ({ key }) => key);
