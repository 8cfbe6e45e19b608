import { occurrences } from '../../features/search/index/matching';
import type { ConversationEntry } from '../../tree/entries';
import { clip } from '../../tree/text';
import type { Excerpt, Said } from './views';

export const LONGEST_PROSE = 50_000;
const LONGEST_OUTPUT = 8000;
const AROUND_MATCH = 400;

/** The start of a text, and the first match of `around` if that lies beyond it. */
export function excerpt(text: string, around?: string, length = LONGEST_OUTPUT): Excerpt {
  const more = Math.max(text.length - length, 0);
  const [from, to] = (around && more > 0 && occurrences(text, around)[0]) || [0, 0];
  const match =
    to >= length ? `\n\n…${text.slice(from - AROUND_MATCH, to + AROUND_MATCH).toWellFormed()}…` : '';
  return { text: clip(text, length) + match, more };
}

export function saidIn({ id, body }: ConversationEntry, around?: string, length?: number): Said {
  return { ...excerpt(body.text, around, length), entryId: id, attachments: body.attachments ?? [] };
}
