// Where a query's words stand in a text. The navigator's page uses this too, to mark them.
import { clip, escapeRegExp } from '../../../tree/text';
import { fold, IN_WORD, PART_START, type Span, unfold } from './folding';
import { asPhrase, parseQuery, type Query, type Term } from './query';

export type { Span };

const WORD_START = new RegExp(`(?<![${IN_WORD}])`, 'y');
const WORD_OR_PART_START = new RegExp(`(?<![${IN_WORD}])|${PART_START}`, 'y');
const WORD_END = new RegExp(`(?![${IN_WORD}])`, 'y');
const SNIPPET_LEAD = 16;
const SNIPPET_LENGTH = 120;

const patterns = new WeakMap<Term, RegExp>();

function isAt(boundary: RegExp, text: string, offset: number): boolean {
  boundary.lastIndex = offset;
  return boundary.test(text);
}

/** A text that is folded once, however many terms are sought in it. */
export class Haystack {
  private readonly folded: string;

  constructor(readonly text: string) {
    this.folded = fold(text);
  }

  has(term: Term): boolean {
    return !this.find(term).next().done;
  }

  /** For each of a term's first occurrences, whether it ends where a word does. */
  endings(term: Term, most: number): boolean[] {
    const areWhole: boolean[] = [];
    for (const [, to] of this.find(term)) if (areWhole.push(isAt(WORD_END, this.folded, to)) === most) break;
    return areWhole;
  }

  first(term: Term): Span | undefined {
    const { value } = this.find(term).next();
    return value && unfold(this.text, [value])[0];
  }

  all(terms: Term[]): Span[] {
    return unfold(this.text, merged(terms.flatMap((term) => [...this.find(term)])));
  }

  private *find(term: Term): Generator<Span, undefined> {
    const { folded } = this;
    const pattern = patterns.get(term) ?? new RegExp(term.words.join(`[^${IN_WORD}]+`), 'gi');
    patterns.set(term, pattern);
    for (let from = 0; ; from++) {
      pattern.lastIndex = from;
      const match = pattern.exec(folded);
      if (!match) return;
      from = match.index;
      const to = from + match[0].length;
      const isStart = isAt(term.isPart ? WORD_OR_PART_START : WORD_START, folded, from);
      if (isStart && (term.isPrefix || isAt(WORD_END, folded, to))) yield [from, to];
    }
  }
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const [from, to] of spans.sort(([a], [b]) => a - b)) {
    const last = apart.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else apart.push([from, to]);
  }
  return apart;
}

/** The very characters, even inside a word. Any letter case and any white space will do. */
export const literally = (text: string): RegExp =>
  new RegExp(text.trim().split(/\s+/).map(escapeRegExp).join('\\s+'), 'giu');

export const exactOccurrences = (text: string, sought: string): Span[] =>
  [...text.matchAll(literally(sought))].map(({ index, 0: match }) => [index, index + match.length]);

/** What to mark in a text: the query as it stands, or else its words together, or else each of them. */
export function occurrences(text: string, typed: string | Query): Span[] {
  const query = typeof typed === 'string' ? parseQuery(typed) : typed;
  if (!query.text) return [];
  const exact = exactOccurrences(text, query.text);
  if (exact.length > 0) return exact;
  const haystack = new Haystack(text);
  const phrase = asPhrase(query);
  return haystack.all(phrase && haystack.has(phrase) ? [phrase] : query.terms);
}

/** One line that starts just before an offset, so that a narrow list still shows what is there. */
export function snippetAt(text: string, at: number): string {
  const isCut = at > 2 * SNIPPET_LEAD;
  const lead = isCut
    ? text.slice(at - SNIPPET_LEAD, at).replace(/^[\uDC00-\uDFFF]|^\S*\s+/, '')
    : text.slice(0, at);
  const line = (lead + text.slice(at, at + 8 * SNIPPET_LENGTH)).replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return (isCut ? '…' : '') + clip(line, SNIPPET_LENGTH);
}
