// What the name of a setting, field or flag says of its value.

/**
 * A `password` may be anything that a person chose. A `token` is made by a machine, and the word has other
 * meanings. A `hint` only has a telling word somewhere in it.
 */
export type Telling = 'password' | 'token' | 'hint';

const PASSWORD =
  /(?:pass(?:word|wd|wort|phrase|code)|secret|mnemonic)$|^(?:(?:db|pg|ssh|key|store)?pass|pwd?|psk|pin)$/;
const TOKEN =
  /(?:token|(?:api|access|secret|private|auth|account|app|master)key)$|^(?:salt|pepper|auth|authorization|credentials?|creds|bearer|jwt|pat|hmac|cookie)$/;
const HINT = /^(?:keys?|secrets|passwords|dsn|webhook|seed|licen[cs]e)$/;
/** They may follow the telling word, as in `SECRET_KEY_BASE` and `client-key-data`. */
const TRAILING =
  /^(?:base|data|value|string|hex|b64|base64|raw|plain|hash|old|new|prod|production|live|dev|test|staging|\d+)$/;
/** With one of these last, the value is about the secret and is not it. */
const ABOUT =
  /^(?:ids?|names?|path|file|dir|url|uri|type|count|length|header|prefix|sha|digest|fingerprint|uuid|arn)$/;
/** Keys that open nothing. */
const OTHER_KEY =
  /^(?:public|pub|publishable|cache|primary|foreign|partition|sort|idempotency|row|object|map|react|host|next|page|query|storage)$/;
/** Tokens that open nothing. */
const OTHER_TOKEN = /^(?:next|page|continuation|cancellation|pagination|max|last|first)$/;
const PUBLIC =
  /^(?:names?|host|hostname|server|port|env|environment|mode|level|region|zone|model|version|url|uri|endpoint|origins?|domain|(?:python|class)?path|file|dir|folder|root|user|username|db|database|schema|locale|lang|language|tz|timezone|bucket|driver|connection|provider|email|from|address|title|format|prefix|channel|branch|tag|image|options|registry|type|kind|namespace)$/;
/** These may also say whose password it is, as in `DB_PASSWORD_APP`. */
const PART = /^(?:app|module|class|backend|engine|queue|topic|scopes?|acl)$/;

export const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());

export function tellingOf(name: string): Telling | undefined {
  // The shell's own.
  if (/^(?:OLD)?PWD$/.test(name)) return undefined;
  const words = wordsOf(name);
  while (words.length > 1 && TRAILING.test(words.at(-1) ?? '')) words.pop();
  const [last = '', before = ''] = words.toReversed();
  if (ABOUT.test(last) || (last === 'key' && OTHER_KEY.test(before))) return undefined;
  if (last === 'token' && OTHER_TOKEN.test(before)) return undefined;
  if (PASSWORD.test(last)) return 'password';
  if (TOKEN.test(last) || (last === 'key' && before !== '')) return 'token';
  return words.some((word) => [PASSWORD, TOKEN, HINT].some((it) => it.test(word))) ? 'hint' : undefined;
}

/** As `DB_HOST` and `AWS_REGION` do, it names something that the project says openly elsewhere. */
export function isPublicName(name: string): boolean {
  const last = wordsOf(name).at(-1) ?? '';
  return PUBLIC.test(last) || (PART.test(last) && tellingOf(name) === undefined);
}
