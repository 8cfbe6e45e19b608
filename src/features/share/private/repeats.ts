// Text of private files where nothing names the file: in what `grep -rh` printed, or in a reply that quotes it.
import type { Blobs } from '../../../store/blobs';
import type { Entry } from '../../../tree/entries';
import type { StandIn } from './calls';
import type { Source } from './folder-texts';
import { type Passage, passagesIn } from './passages';

/** Tools and commands that may print any file. */
const SWEEPS = /\b(?:\w*grep|rg|ag|search\w*|find|findstr|select-string|xargs|tar|unzip)\b|[$*]/i;
const SIEVE = 2 ** 24;

interface Heard {
  text: string;
  time: number;
  as: 'speech' | 'call' | 'output' | 'sweep';
}

/** By its key, the private file that a passage is from. */
export type Repeats = ReadonlyMap<number, string>;

/** `openKeys` are asked for only if something is found: what a file that is not private has too, is no secret. */
export async function findRepeats(
  entries: Entry[],
  blobs: Blobs,
  sources: Source[],
  openKeys: () => AsyncIterable<Float64Array>,
): Promise<Repeats> {
  const repeats = new Map<number, string>();
  if (sources.length === 0) return repeats;
  // Either side may have millions of passages, and few are on both.
  const sieve = new Uint8Array(SIEVE);
  for await (const { text } of heardIn(entries, blobs))
    for (const { key } of passagesIn(text)) sieve[key % SIEVE] = 1;
  const candidates = new Map<number, Source[]>();
  for (const source of sources) {
    for (const key of source.keys) {
      const known = sieve[key % SIEVE] ? (candidates.get(key) ?? []) : undefined;
      if (known && !known.some(({ kind }) => kind === source.kind)) candidates.set(key, [...known, source]);
    }
  }

  for await (const heard of heardIn(entries, blobs)) {
    for (const passage of passagesIn(heard.text)) {
      const source = candidates.get(passage.key)?.find((it) => comesFrom(it, passage, heard));
      if (source) repeats.set(passage.key, source.path);
      // What was said before any tool showed it went into the file from here, as into a log of the chat.
      if (source || heard.as === 'speech' || heard.as === 'call') candidates.delete(passage.key);
    }
  }
  for await (const keys of repeats.size > 0 ? openKeys() : [])
    for (const key of keys) if (sieve[key % SIEVE]) repeats.delete(key);
  return repeats;
}

function comesFrom({ kind, time }: Source, { extent }: Passage, heard: Heard): boolean {
  const isEarlier = time <= heard.time;
  switch (heard.as) {
    case 'sweep':
      return kind !== 'result';
    case 'output':
      return kind === 'file' && extent !== 'word';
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
      calls.set(id, `${name} ${input}`);
      yield { text: input.replace(/\\[nt]/g, '\n'), time, as: 'call' };
    }
  }
}

/** It cuts only at white space, so a secret that is masked afterwards is never left half. */
export function withoutRepeats(text: string, repeats: Repeats, standIn: StandIn): string {
  const found: (Passage & { words: string })[] = [];
  for (const passage of repeats.size > 0 ? passagesIn(text) : []) {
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
