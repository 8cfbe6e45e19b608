// Text of private files where nothing names the file: in what `grep -rh` printed, or in a reply that quotes it.
import type { Blobs } from '../../../store/blobs';
import { paced } from '../../../store/pace';
import type { Entry } from '../../../tree/entries';
import type { StandIn } from './calls';
import type { Source } from './folder-texts';
import { type Passage, passagesIn } from './passages';

/** Tools and commands that may print any file. A search after a pipe sees only what it is given. */
const SWEEPS =
  /^\w*(?:grep|search)|\b(?<!\|\s*)(?:[ef]?grep|rg|ag|findstr|select-string)\b|\b(?:xargs|tar|unzip)\b|-exec\b|\b(?:cat|head|tail|sed|awk|jq|cut|get-content)\s[^|;&]{0,200}[*$]/i;
/** No second run of a program prints the same one. */
const TIME_OF_DAY = /\d\d:\d\d:\d\d/;
const SIEVE = 2 ** 24;

interface Heard {
  text: string;
  time: number;
  as: 'speech' | 'call' | 'output' | 'sweep' | 'written';
}

/** By its key, the private file that a passage is from. */
export type Repeats = ReadonlyMap<number, string>;

/** The files that are not private. */
export interface OpenFiles {
  /** The text that the session put into them. */
  written(): AsyncIterable<string>;
  /** Of all of them, each with whether the session wrote it. */
  keys(): AsyncIterable<[Float64Array, isWritten: boolean]>;
}

export async function findRepeats(
  entries: Entry[],
  blobs: Blobs,
  sources: Source[],
  open: OpenFiles,
): Promise<Repeats> {
  if (sources.length === 0) return new Map();
  async function* allHeard(): AsyncGenerator<Heard> {
    yield* heardIn(entries, blobs);
    for await (const text of sources.some(isTable) ? open.written() : [])
      yield { text, time: 0, as: 'written' };
  }
  // Either side may have millions of passages, and few are on both.
  const sieve = new Uint8Array(SIEVE);
  const note = (key: number): boolean => ((sieve[key % SIEVE] = 1), false);
  for await (const { text } of paced(allHeard())) Array.from(passagesIn(text, note));
  const candidates = new Map<number, Source[]>();
  for await (const source of paced(sources)) {
    for (const key of source.keys) {
      const known = sieve[key % SIEVE] ? (candidates.get(key) ?? []) : undefined;
      if (known && !known.some(({ kind }) => kind === source.kind)) candidates.set(key, [...known, source]);
    }
  }

  const found = new Map<number, Source>();
  for await (const heard of paced(allHeard())) {
    for (const line of passagesIn(heard.text, (key) => candidates.has(key) || found.has(key))) {
      const isTelling = line.some(
        ({ extent, start, end }) => extent === 'value' || TIME_OF_DAY.test(heard.text.slice(start, end)),
      );
      for (const passage of line) {
        const source = candidates.get(passage.key)?.find((it) => comesFrom(it, passage, heard, isTelling));
        if (source) found.set(passage.key, source);
        // What was said before any tool showed it went into the file from here, as into a log of the chat.
        if (source || heard.as === 'speech' || heard.as === 'call') candidates.delete(passage.key);
      }
    }
  }
  // What an open file has too is no secret, unless the session copied it there from a table.
  for await (const [keys, isWritten] of paced(found.size > 0 ? open.keys() : [])) {
    for (const key of keys) {
      const source = sieve[key % SIEVE] ? found.get(key) : undefined;
      if (source && !(isWritten && isTable(source))) found.delete(key);
    }
  }
  return new Map([...found].map(([key, { path }]) => [key, path]));
}

const isTable = ({ path, kind }: Source): boolean =>
  kind !== 'copy' && /\.(?:[ct]sv|jsonl|ndjson)$/i.test(path);

/** In a line that `isTelling`, something of a private file stands that is never the same by chance. */
function comesFrom(source: Source, { extent }: Passage, heard: Heard, isTelling: boolean): boolean {
  const { kind } = source;
  if (heard.as === 'written') return isTable(source) && extent !== 'word';
  if (extent === 'value') return true;
  const isEarlier = source.time <= heard.time;
  switch (heard.as) {
    case 'sweep':
      return kind !== 'result';
    case 'output':
      return extent !== 'word' && (kind === 'file' || (kind === 'copy' && isTelling));
    case 'speech':
      return isEarlier && (kind === 'result' ? extent !== 'word' : kind === 'file' && extent === 'run');
    case 'call':
      return isEarlier && kind === 'result' && extent === 'run';
  }
}

async function* heardIn(entries: Entry[], blobs: Blobs): AsyncGenerator<Heard> {
  const calls = new Map<string | undefined, string>();
  const outputOf = (call = ''): Heard['as'] => (SWEEPS.test(call) ? 'sweep' : 'output');
  for (const entry of entries) {
    const { type, time, body } = entry;
    if (entry.type === 'check')
      yield { text: String((await blobs.find(entry.output)) ?? ''), time, as: outputOf(entry.command) };
    if (!body) continue;
    for (const { text } of body.subagent ?? []) yield { text, time, as: 'sweep' };
    // A note may have a command of the user's, or its output alone.
    const as =
      type === 'note' ? 'sweep' : type === 'tool_result' ? outputOf(calls.get(body.callId)) : 'speech';
    yield { text: `${body.reasoning ?? ''}\n${body.text}`, time, as };
    for (const { id, name, arguments: input } of body.toolCalls ?? []) {
      const text = input.replace(/\\[nt]/g, '\n');
      calls.set(id, `${name} ${text}`);
      yield { text, time, as: 'call' };
    }
  }
}

/** It cuts only at white space, so a secret that is masked afterwards is never left half. */
export function withoutRepeats(text: string, repeats: Repeats, standIn: StandIn): string {
  const found: (Passage & { words: string })[] = [];
  for (const passage of repeats.size > 0 ? [...passagesIn(text, (key) => repeats.has(key))].flat() : []) {
    const path = repeats.get(passage.key);
    const words = path && standIn(path);
    if (words) found.push({ ...passage, words });
  }
  let [shared, done] = ['', 0];
  for (const { words, ...passage } of found.sort((a, b) => a.start - b.start)) {
    let [start, end] = [passage.start, Math.max(passage.end, done)];
    while (start > done && text.charAt(start - 1).trim()) start--;
    while (text.charAt(end).trim()) end++;
    const between = text.slice(done, Math.max(done, start));
    if (done === 0 || between.trim() || !shared.endsWith(words)) shared += between + words;
    done = end;
  }
  return shared + text.slice(done);
}
