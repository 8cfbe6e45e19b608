// The values of a file that is kept for secrets. There, a value is private unless it is plainly not.
import { isPublicName, tellingOf } from './names';
import { isPlainWord, looksRandom, randomRunsIn } from './randomness';
import type { Secret } from './secret';
import { type Setting, settingsIn } from './settings';
import { isEveryday, isPath, isStandIn, secretAt } from './values';

const KIND = 'value from a secret file';
const VARIABLE = /^[ \t#]*(?:export +)?([\w.-]+) ?= ?([^\s"'`].*)$/gm;
/** An address, an email address, a version, a size or a duration. */
const OPEN_VALUE = /:\/\/|^[\w.+-]+@[a-z\d-]+\.[a-z.]+$|^v?\d{1,4}(?:[.:]\d{1,5})+$|^\d{1,6} ?[a-z]{1,7}$/i;

type Named = Pick<Setting, 'name' | 'value' | 'lead'>;

/** `openWords` are those that the project uses openly, such as its folder's name. */
export function* valuesOfSecretFile(file: string, text: string, openWords: string[]): Generator<Secret> {
  const settings = [...unquotedIn(text), ...[...settingsIn(text, () => true)].filter((it) => it.standsAlone)];
  const open = new Set([
    ...openWords,
    ...settings.filter(({ name }) => isPublicName(name)).map(({ value }) => value),
  ]);
  const named = settings.filter(isPrivate).map(({ name, value, lead }) => {
    const secret = secretAt(KIND, value, lead, `${name} in ${file}`);
    // Here a word is known to be a password, and not merely guessed to be one.
    const isOwnWord = value.length >= 6 && !isEveryday(value) && !open.has(value);
    return isOwnWord ? { ...secret, lead: undefined } : secret;
  });
  yield* named;

  // A key or a password may be all that its file holds, or the last field of a line.
  const alone = /^\s*([^\s=:]{6,}=*)\s*$/.exec(text)?.[1];
  const fields = [...text.matchAll(/^(?:[^\s:]+:){4}(\S{6,})$|\bpassword[ \t]+([^\s=:]\S{5,})$/gm)].map(
    (it) => it[1] ?? it[2],
  );
  const afterUser = named.map(({ value }) => /^[\w.@-]+:(\S{6,})$/.exec(value)?.[1]);
  fields.push(...afterUser);
  const unnamed = [alone, ...fields, ...(text.match(/^[A-Za-z\d+/]{40,}=*(?=\r?$)/gm) ?? [])];
  const values = new Set(named.map(({ value }) => value));
  for (const value of [...unnamed, ...randomRunsIn(text, 12)]) {
    const isKnown = fields.includes(value)
      ? values.has(value ?? '')
      : [...values].some((it) => it.includes(value ?? ''));
    if (!value || isEveryday(value) || isKnown) continue;
    values.add(value);
    yield { kind: KIND, value, place: file };
  }
}

/** A file that is merely ignored has hashes and ids too, so there a value has to look random under another name. */
export function* valuesOfIgnoredFile(file: string, text: string): Generator<Secret> {
  const isWanted = (name: string): boolean =>
    !/(?:id|hash|sha\d*|integrity|checksum|commit|rev\w*)$/i.test(name);
  for (const { name, value } of settingsIn(text, isWanted))
    if (/^[\w+/=.-]{16,}$/.test(value) && looksRandom(value) && !isPath(value))
      yield { kind: KIND, value, place: `${name} in ${file}` };
}

/** In such a file, a value without quotes runs to the end of its line, or to a comment. */
function* unquotedIn(text: string): Generator<Named> {
  for (const [, name = '', rest = ''] of text.matchAll(VARIABLE))
    yield { name, value: rest.replace(/\s#.*/, '').trim(), lead: `${name}=` };
}

function isPrivate({ name, value }: Named): boolean {
  if (isStandIn(value) || isPath(value) || /^\/\/|:\/\//.test(value)) return false;
  const telling = tellingOf(name);
  if (telling === 'password' || telling === 'token') return value.length >= 4;
  return value.length >= 8 && !isPublicName(name) && !isPlainWord(value) && !OPEN_VALUE.test(value);
}
