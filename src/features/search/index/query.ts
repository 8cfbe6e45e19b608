// What the user typed. Any text is a query: what is no filter or phrase is words.
import { DAY_MS } from '../../../tree/durations';
import { wordsIn } from './folding';

/** Words that stand next to each other, as in a phrase, `limiter.take` or 東京. */
export interface Term {
  words: string[];
  /** The last word may go on. */
  isPrefix: boolean;
  /** The first word may be a later part of an identifier. */
  isPart: boolean;
}

export interface Filters {
  agent?: string;
  project?: string;
  /** The sessions of that project, wherever they began, if it is a whole path. */
  sessionIds?: string[];
  file?: string;
  /** Times: from the first up to, but without, the second. */
  since?: number;
  until?: number;
}

export interface Query {
  /** As typed, without the filters. */
  text: string;
  /** None where the text is all punctuation, which is then sought as it stands. */
  terms: Term[];
  filters: Filters;
}

export const LONGEST_QUERY = 1000;

const DAYS_IN = { d: 1, w: 7, m: 30, y: 365 };
const PIECE = /(?:(agent|project|file|since|until):(?!\/\/))?(?:["“”]([^"“”]*)(["“”])?|([^\s"“”]+))/gi;

export function parseQuery(typed: string, now = Date.now()): Query {
  const terms: Term[] = [];
  const filters: Filters = {};
  const text = typed.replace(PIECE, (piece, name?: string, phrase?: string, end?: string, bare?: string) => {
    const filter = name && filterOf(name.toLowerCase(), phrase ?? bare ?? '', now);
    if (filter) {
      Object.assign(filters, filter);
      return '';
    }
    const words = wordsIn(piece);
    // One letter starts too many words to tell anything.
    const isPrefix = !end && (words.length > 1 || (words[0]?.length ?? 0) > 1);
    if (words.length > 0) terms.push({ words, isPrefix, isPart: phrase === undefined });
    return piece;
  });
  return { text: text.trim().toWellFormed(), terms, filters };
}

function filterOf(name: string, value: string, now: number): Filters | undefined {
  if (name !== 'since' && name !== 'until') return value ? { [name]: value } : undefined;
  const period = periodOf(value, now);
  return period && (name === 'since' ? { since: period.from } : { until: period.to });
}

/** A year, month or day in local time, `today`, `yesterday`, or a time ago such as `7d`. */
export function periodOf(text: string, now = Date.now()): { from: number; to: number } | undefined {
  const [, amount, unit] = /^(\d{1,4})([dwmy])$/.exec(text) ?? [];
  if (unit) {
    const time = now - Number(amount) * DAYS_IN[unit as keyof typeof DAYS_IN] * DAY_MS;
    return { from: time, to: time };
  }
  const between = (from: Date, to: Date): { from: number; to: number } => ({ from: +from, to: +to });
  const daysAgo = ['today', 'yesterday'].indexOf(text);
  if (daysAgo >= 0) {
    const today = new Date(now);
    const day = (by: number): Date => new Date(today.getFullYear(), today.getMonth(), today.getDate() + by);
    return between(day(-daysAgo), day(1 - daysAgo));
  }
  if (!/^\d{4}(-\d\d?){0,2}$/.test(text)) return undefined;
  const [year = 0, month, day] = text.split('-').map(Number);
  const from = new Date(year, (month ?? 1) - 1, day ?? 1);
  if (from.getMonth() + 1 !== (month ?? 1)) return undefined;
  if (month === undefined) return between(from, new Date(year + 1, 0));
  return between(from, day === undefined ? new Date(year, month) : new Date(year, month - 1, day + 1));
}

export const isEmpty = ({ text, filters }: Query): boolean => !text && Object.keys(filters).length === 0;

/** All the words in the order typed. A text that has them so is what the user most likely remembers. */
export function asPhrase({ terms }: Query): Term | undefined {
  const [first, last] = [terms[0], terms.at(-1)];
  if (!first || !last || first === last) return undefined;
  return { words: terms.flatMap(({ words }) => words), isPrefix: last.isPrefix, isPart: false };
}
