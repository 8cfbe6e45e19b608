// What a value is, once its surroundings have said that it may be a secret.
import { isPlainWord, looksRandom } from './randomness';
import type { Secret } from './secret';

/** Anything shorter would be met by chance all over a conversation. */
const SHORTEST_ANYWHERE = 6;

const wordsIn = (text: string): Set<string> => new Set(text.split(/\s+/));

/** What stands where a secret would, in code and in reports. */
const NO_VALUE =
  wordsIn(`true false null none nil undefined string str text bool boolean number int any unknown
  object required optional yes no on off empty set unset missing hidden redacted masked secretstr varchar bytes`);
/** Defaults, and words that every project uses. As a password, one is masked only where it stands as one. */
const EVERYDAY = wordsIn(`postgres postgresql mysql mariadb mongo mongodb redis rabbitmq guest root admin
  administrator password passwd secret changeme default example sample test testing local localhost
  development production staging docker database elastic minio minioadmin oracle user username demo dummy
  public private server client system master token keycloak grafana airflow django laravel wordpress vagrant`);

/** A variable, a template's gap, or a mark that something is left out. `Pa$$word` is none. */
const REFERENCE =
  /^(?:\$\{?[A-Z_][A-Z\d_]*\}?$|\$[a-z_]+$|\$[({][a-zA-Z_]{2}|\$\d$|<.*>$|\[.*\]$|%\w+%$|%[sdv(]|\{[\w. ]*\}$|(.)\1*$)|\$\{|\{\{|<%|#\{|«|…|\.\.\.|\*\*\*|xxxx|XXXX/;
const PLACEHOLDER =
  /^(?:your|my|some|insert|enter|replace)[-_ ][a-z_ -]+$|^[a-z_ -]+[-_ ]here$|^placeholder$/i;

export const isStandIn = (value: string): boolean =>
  NO_VALUE.has(value.toLowerCase()) || REFERENCE.test(value) || PLACEHOLDER.test(value);

export const isEveryday = (value: string): boolean => EVERYDAY.has(value.toLowerCase());

/** Words joined as in `token_bucket` or `access-denied`, and nothing else. */
export const isWording = (value: string): boolean =>
  /^[\p{L}_. -]+$/u.test(value) && !looksRandom(value) && !/^(?:[a-z]{16,}|[A-Z]{16,})$/.test(value);

export const isPath = (value: string): boolean =>
  /^(?:~|\.{1,2}|[A-Za-z]:)?[\\/][\w.-]+(?:[\\/][\w. -]*)*$/.test(value) && !looksRandom(value);

/** `lead` is the text that comes right before the value, from the name on. */
export function secretAt(kind: string, value: string, lead: string, place?: string): Secret {
  const isOrdinary = value.length < SHORTEST_ANYWHERE || isPlainWord(value) || isEveryday(value);
  return { kind, value, place, lead: isOrdinary ? lead : undefined };
}
