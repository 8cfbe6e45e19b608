// Finds what looks like a secret in any text.
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { nearbySecrets } from './detect/nearby';
import { providersSecrets } from './detect/providers';
import type { Secret } from './detect/secret';
import { assignedSecrets } from './detect/settings';
import { shapedSecrets } from './detect/shapes';

/** Small enough that the editor does not notice one. Pieces overlap by more than the longest key. */
const PIECE = 64_000;
const OVERLAP = 8000;
/** A body in a request in a log is JSON three times over. */
const MOST_ESCAPES = 3;
const ESCAPED: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** Each once, in the order found. */
export async function findSecrets(texts: AsyncIterable<string> | Iterable<string>): Promise<Secret[]> {
  const found: Secret[] = [];
  for await (const piece of piecesOf(texts)) {
    for (const secret of await providersSecrets(piece)) found.push(secret);
    for (const text of readingsOf(piece)) {
      for (const detect of [shapedSecrets, assignedSecrets, nearbySecrets])
        for (const secret of detect(text)) found.push(secret);
      await yieldToEvents();
    }
  }
  return distinct(found);
}

/** Of those with one value, the first stands for all, unless another is masked in more places. */
export function distinct(secrets: Secret[]): Secret[] {
  const anywhere = new Set(secrets.filter(({ lead }) => lead === undefined).map(({ value }) => value));
  const byText = new Map<string, Secret>();
  for (const secret of secrets) {
    const { value, lead = '' } = secret;
    if (!(lead && anywhere.has(value)) && !byText.has(lead + value)) byText.set(lead + value, secret);
  }
  return [...byText.values()];
}

/** The text without a terminal's colours, and then as it reads each time that it is taken out of a JSON string. */
function* readingsOf(piece: string): Generator<string> {
  let text = stripVTControlCharacters(piece);
  yield text;
  for (let level = 0; level < MOST_ESCAPES && /\\["nt]/.test(text); level++)
    yield (text = text.replace(/\\(["\\/nrt])/g, (_, char: string) => ESCAPED[char] ?? char));
}

async function* piecesOf(texts: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  let waiting = '';
  for await (const text of texts) {
    waiting += `${text}\n\0\n`;
    for (; waiting.length > PIECE; waiting = waiting.slice(PIECE - OVERLAP))
      // Half a key would be masked, and so hide the whole from being found where the next piece has it.
      yield waiting.slice(0, PIECE).replace(/(?<!\S)\S{1,4000}$/, '');
  }
  yield waiting;
}
