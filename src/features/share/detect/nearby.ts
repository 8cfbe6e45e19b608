// The general test, for what has no known form: a value that looks random, near a word that tells of secrets.
import { tellingOf } from './names';
import { hasWords, isHex, looksRandom, randomRunsIn } from './randomness';
import type { Secret } from './secret';
import { isPath, isStandIn, isWording, secretAt } from './values';

const CANDIDATE = /(?<![\w+/.~%-])[\w+/~-]{12,}(?:\.[\w+/~-]{8,})*={0,2}(?![\w+/~-]|\.\w)/g;
/** How far a telling word may be, in characters, and for a value that could as well be a hash, in words. */
const REACH = { before: 80, after: 40, hexWords: 4 };
/** What one of these names is no secret, whatever else the line speaks of. */
const IDENTIFIER =
  /(?:\b(?:ids?|uuid|sha\d*|hash|commit|revision|digest|checksum|integrity|fingerprint|etag|public key|ssh-\w+)|_(?:id|hash|sha)|[a-z](?:Id|ID|Hash))(?: is)?\W{0,6}$/;
/** In data, only a value's own name counts, and a bare `key` mostly finds a row. */
const OTHER_FIELDS = /^.*[,;{]|["']key["']/g;
const ID_PREFIX = /^(?:sha\d+-|(?:toolu|tooluse|call|msg|req|resp|ses|prt|chatcmpl|run|fc|rs|pk)[_-])/;
/** As in “the password is SHA-256 hashed”. */
const METHOD = /^(?:(?:sha|md|aes|utf|base)-?\d{1,3}|argon2i?d?|pbkdf2)(?:-[a-z]+ed)?$/i;
const IN_OTHER_LANGUAGES = 'passwort|kennwort|contraseña|senha|mot de passe|пароль|密码|パスワード|비밀번호';

const SPOKEN_PASSWORD = new RegExp(
  String.raw`(?:\bpass(?:word|phrase|code)|\bpwd?|${IN_OTHER_LANGUAGES})(?:(?: [\w@.-]{1,30}){0,4}? (?:is|was|to|ist|es|est)(?: now)?|是| \|)?[:：]? ?(?<=[ :：是])(?<quote>["'\x60]?)(?<value>[^\s"'\x60\0]{4,200})`,
  'gi',
);

export function* nearbySecrets(text: string): Generator<Secret> {
  for (const { 0: value, index } of text.matchAll(CANDIDATE)) {
    if (!isDrawn(value)) continue;
    // A label may have its value on a line below.
    const above = text.slice(Math.max(0, index - REACH.before), index);
    const before = /[^\n\0]*(?:(?<=[:=>|])\s*(?:```\w*\s*)?)?$/.exec(above)?.[0] ?? '';
    const after =
      /^[^\n\0]*/.exec(text.slice(index + value.length, index + value.length + REACH.after))?.[0] ?? '';
    if (IDENTIFIER.test(before) || (/^[\da-f]{40}$/.test(value) && /\b(?:in|since) `?$/.test(before)))
      continue;
    const words = isHex(value)
      ? namesIn(before.replace(OTHER_FIELDS, '')).slice(-REACH.hexWords)
      : namesIn(`${before} ${after}`);
    const place = words.find(isTelling);
    if (place) yield { kind: 'random-looking value', value, place: `near “${place}”` };
  }
  yield* spokenPasswords(text);
}

function isDrawn(value: string): boolean {
  if (ID_PREFIX.test(value) || isStandIn(value) || isPath(value)) return false;
  // A path with a hash in it has words between its slashes.
  if (value.split('/').filter((part) => /^[a-z_-]{4,}$/.test(part)).length > 1) return false;
  if (hasWords(value)) return false;
  if (value.length < 16)
    return [/[a-z]/, /[A-Z]/, /^[A-Za-z\d]+$/].every((it) => it.test(value)) && looksRandom(value);
  return isHex(value) || (looksRandom(value) && randomRunsIn(value, 8).length > 0);
}

const namesIn = (text: string): string[] => text.match(/[\p{L}\d_-]+/gu) ?? [];

const OTHER_WORDS = new RegExp(`${IN_OTHER_LANGUAGES}|^(?:login|log-in|authenticate)$`, 'i');
const isTelling = (word: string): boolean =>
  OTHER_WORDS.test(word) || (word !== 'pass' && !looksRandomAndLong(word) && tellingOf(word) !== undefined);
const looksRandomAndLong = (word: string): boolean => word.length >= 16 && looksRandom(word);

/** As in “the password for staging is hunter2”. A plain word counts only in quotes. */
function* spokenPasswords(text: string): Generator<Secret> {
  for (const { 0: whole, groups: { quote, value: word = '' } = {} } of text.matchAll(SPOKEN_PASSWORD)) {
    const value = quote ? word : word.replace(/(?<![,.;:?)])[,.;:?)]+$/, '');
    const lead = whole.slice(0, -word.length);
    const isChosen = /\p{L}/u.test(value) && /\d|\w[!@#$%^&*]/.test(value) && !/[(<[{]|:\/\//.test(value);
    const isMade = value.length >= 6 && (isChosen || (value.length >= 8 && looksRandom(value)));
    const isStated = quote !== '' && /\b(?:is|was|to)\b/.test(lead) && isWording(value);
    if ((isMade || isStated) && !isStandIn(value) && !isPath(value) && !METHOD.test(value))
      yield secretAt('password in a sentence', value, lead);
  }
}
