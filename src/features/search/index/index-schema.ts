// The index's tables, and how passages and terms are put for FTS5.
import { createHash } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { FIELDS } from './entry-text';
import { fold, IN_WORD, PART_START } from './folding';
import type { Passage } from './passages';
import type { Term } from './query';

/** It names the file. Raise it when the tables, the folding or the passages change. */
export const INDEX_VERSION = 5;

/** A tenth of the text, in which most searches end. It is indexed a second time, as `said`, to be quick. */
export const SAID = ['name', 'prompt', 'reply'] as const;
/** The starts of words that are this short are too many to gather from `words`. `said` has those of two letters ready. */
export const SHORT_PREFIX = 3;

export const SETTINGS = `
  PRAGMA busy_timeout = 60000; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 0;`;

/** FTS5 writes a segment whenever it holds this much. Merging small ones would be half of the work. */
const SEGMENT_BYTES = 8 << 20;

// Texts lie apart from what filters read, so that those rows are small.
export const SCHEMA = `
  PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS sessions (
    sessionId TEXT PRIMARY KEY, stamp TEXT, title TEXT, workspace TEXT, path TEXT, summary TEXT
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, sessionId TEXT, hash TEXT, turnId TEXT, number INTEGER, time REAL, source TEXT, files TEXT
  );
  CREATE INDEX IF NOT EXISTS by_session ON passages (sessionId, hash);
  CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, packed BLOB);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    ${FIELDS.join(', ')}, parts, content='', contentless_delete=1, tokenize='ascii'
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS said USING fts5 (
    ${SAID.join(', ')}, content='', contentless_delete=1, tokenize='ascii', prefix=2
  );
  INSERT INTO words (words, rank) VALUES ('hashsize', ${SEGMENT_BYTES}), ('automerge', 16);
  INSERT INTO said (said, rank) VALUES ('hashsize', ${SEGMENT_BYTES}), ('automerge', 16);`;

/** It starts with a plain class, which the engine skips to much faster than it tries lookarounds. */
const PARTS = new RegExp(`[A-Z0-9](?<=${PART_START}.)(?=([${IN_WORD}]*))`, 'g');
const PACKING = { params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 18 } };

/** A value for each column of `words`, the first of which are those of `said`. The parts of identifiers have their own, so that they break no phrase. */
function columnsOf({ texts }: Passage): Buffer[] {
  const folded = FIELDS.map((field) => fold(texts[field]));
  const parts = new Set<string>();
  for (const text of folded) for (const [first, rest = ''] of text.matchAll(PARTS)) parts.add(first + rest);
  // As bytes, they wait for their batch outside the heap.
  return [...folded, [...parts].join(' ')].map((text) => Buffer.from(text));
}

/** It matches every passage that has the terms, and a few more. Words hold no quotes, so none is syntax. */
export function expressionFor(terms: Term[]): string {
  const each = terms.map(({ words, isPrefix, isPart }) => {
    const phrase = (some: string[]): string => `"${some.join(' ')}"${isPrefix ? '*' : ''}`;
    const [first, ...rest] = words;
    return isPart && rest.length > 0
      ? `(${phrase(words)} OR (parts:"${first}" AND ${phrase(rest)}))`
      : phrase(words);
  });
  return each.join(' AND ');
}

/** A passage as it is stored. `hash` tells whether the index has it, before the rest is worked out. */
export function rowOf(passage: Passage): { hash: string; content(): { packed: Buffer; columns: Buffer[] } } {
  const { texts, ...facts } = passage;
  const bytes = bytesOf(texts);
  return {
    hash: createHash('sha1').update(JSON.stringify(facts)).update(bytes).digest('base64url'),
    content: () => ({ packed: brotliCompressSync(bytes, PACKING), columns: columnsOf(passage) }),
  };
}

/** It is in no UTF-8 text. */
const SEPARATOR = Buffer.of(0xff);

const bytesOf = (texts: Passage['texts']): Buffer =>
  Buffer.concat(FIELDS.flatMap((field) => [Buffer.from(texts[field]), SEPARATOR]));

export function unpack(packed: Uint8Array): Passage['texts'] {
  const bytes = brotliDecompressSync(packed);
  let end = -1;
  const next = (): string => bytes.toString('utf8', end + 1, (end = bytes.indexOf(SEPARATOR, end + 1)));
  return { name: next(), prompt: next(), reply: next(), call: next(), output: next() };
}
