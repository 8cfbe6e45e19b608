// The questions that a query puts to the index, in the order of the ranking. To score every match, as BM25 would,
// takes as long as reading the files when a word is common; this way such a search ends in an early tier.
import { expressionFor, SHORT_PREFIX } from './index-schema';
import { asPhrase, type Query, type Term } from './query';

export interface Tier {
  table: 'said' | 'words';
  match: string;
  /** The same without the last word, whose endings take long to gather. If it has few matches, they will do. */
  wider: string;
  /** It proposes much that does not match, so it is worth only a first batch. */
  isLoose?: boolean;
}

const whole = (term: Term): Term => ({ ...term, isPrefix: false });
const plain = (term: Term): Term => ({ ...term, isPart: false });
const isShort = ({ words, isPrefix }: Term): boolean =>
  isPrefix && (words.at(-1)?.length ?? 0) <= SHORT_PREFIX;

const withoutLastWord = (term: Term): Term[] =>
  term.words.length > 1 ? [{ ...whole(term), words: term.words.slice(0, -1) }] : [];

function tier(table: Tier['table'], terms: Term[]): Tier {
  const last = terms.at(-1);
  const wider = last?.isPrefix ? [...terms.slice(0, -1), ...withoutLastWord(last)] : [];
  return { table, match: expressionFor(terms), wider: wider.some(isShort) ? '' : expressionFor(wider) };
}

/** The last takes in all that matches. */
export function tiersOf(query: Query): Tier[] {
  const { terms } = query;
  const phrase = asPhrase(query);
  const said = tier('said', terms.map(plain).map(whole));
  // Nearly every passage has a word that starts with `re`, and to gather them all takes seconds.
  const longer = terms.flatMap((term) => (isShort(term) ? withoutLastWord(term) : [term]));
  const tiers: Tier[] = [
    ...(phrase ? [tier('said', [phrase]), tier('words', [whole(phrase)])] : []),
    ...['name', 'name prompt'].map((columns) => ({ ...said, match: `{${columns}}: (${said.match})` })),
    said,
    tier('said', terms.map(plain)),
    tier('words', terms.map(whole)),
    ...(terms.some(isShort) && longer.length > 0 ? [{ ...tier('words', longer), isLoose: true }] : []),
    ...(phrase ? [tier('words', [phrase])] : []),
    tier('words', terms),
  ];
  return [...new Map(tiers.map((it) => [`${it.table} ${it.match}`, it])).values()];
}
