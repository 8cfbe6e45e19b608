import type { TurnKind } from '../../src/views/graph/protocol';
import type { Turn } from './outline';

export const figure = (amount: number): string => amount.toLocaleString('en-US');

export const count = (amount: number, noun: string): string =>
  `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;

const UNNUMBERED: Partial<Record<TurnKind, string>> = {
  compaction: 'Compaction',
  branch_summary: 'Branch summary',
  preamble: 'Preamble',
};

export const nameOf = (turn: Turn): string => UNNUMBERED[turn.kind] ?? `Turn ${turn.number}`;

/** The time of day for today, the date for earlier days. */
export function when(time: number, now = new Date()): string {
  const date = new Date(time);
  if (!time || Number.isNaN(date.getTime())) return '';
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], { timeStyle: 'short' });
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString([], { year, month: 'short', day: 'numeric' });
}

/** The number in a query such as `20` or `#20`. */
export function turnNumberIn(query: string): number | undefined {
  const digits = /^#?([1-9]\d*)$/.exec(query.trim())?.[1];
  return digits ? Number(digits) : undefined;
}

/** A preview without the Markdown marks that are only noise on one line. */
export const plain = (preview: string): string => preview.replace(/```\w*|`|\*\*|(?<=^|\s)#{1,6} /g, '');

/** A preview's words up to its first block of code, unless it starts with one. */
export const opening = (preview: string): string => plain(preview.split('```')[0]?.trim() || preview);

/** All but the last three names of a long absolute path: its end is what tells files apart. */
const PATH_START = /(?<=^|\s)(?:\/[^\s/]+){2,}(?=(?:\/[^\s/]+){3})/g;

/** A text's first line or so; of a tool's JSON arguments, the first string, which is mostly the telling one. */
export function gist(text: string): string {
  const start = text.slice(0, 400);
  const argument = /^\s*\{.*?"\s*:\s*"((?:[^"\\]|\\.)+)/s.exec(start)?.[1];
  const unescaped = argument?.replace(/\\(.)/g, (_, char: string) => (/[nrt]/.test(char) ? ' ' : char));
  return (unescaped?.replace(PATH_START, '…') ?? plain(start)).toWellFormed();
}

/** A stretch of a text, as offsets. */
export type Span = [from: number, to: number];

/** Every occurrence of a query, in any letter case. */
export function occurrences(text: string, query: string): Span[] {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu');
  return query ? [...text.matchAll(pattern)].map(({ index, 0: match }) => [index, index + match.length]) : [];
}
