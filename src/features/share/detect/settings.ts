// Values that are given a name: in an environment, YAML, JSON, code, a connection string, an address or a flag.
import { type Telling, tellingOf } from './names';
import { isHex, looksRandom, mayBeRandom } from './randomness';
import type { Secret } from './secret';
import { isPath, isStandIn, isWording, secretAt } from './values';

export interface Setting {
  name: string;
  value: string;
  /** From the name up to the value. */
  lead: string;
  /** It is quoted, or stands where no variable could. Any other may be code, as in `token = next`. */
  isLiteral: boolean;
  /** Nothing follows it on its line. */
  endsLine: boolean;
  /** Its name is quoted or first on its line, and so is no part of another's value. */
  standsAlone: boolean;
}

const NAME = String.raw`(?<![\w-])(?<name>-{0,2}[A-Za-z_][\w-]{0,79})`;
const SIGN = String.raw`["'\x60*\]]{0,3}[ \t]{0,40}(?:: ?\w{1,12} =|:=|=>|[:：]|=(?!=))\*{0,2}[ \t]{0,40}`;
/** Each ends where the value starts. */
const LEADS = [
  NAME + SIGN,
  String.raw`(?<![\w-])(?<name>--?[A-Za-z][\w-]{1,79}) +(?!-)`,
  String.raw`\( ?["'](?<name>[A-Z\d]+_[A-Z\d_]{1,79})["'], ?(?=["'])`,
  String.raw`<(?<name>[\w-]{2,80})>(?=[^<>\n]{1,999}</)`,
  String.raw`\b(?:name|key)["']?[:=] ?["']?(?<name>[\w-]{2,80})["']?,?\s{1,40}["']?value["']?[:=] ?`,
  String.raw`\b(?:set|setx|setenv|ENV) (?<name>[A-Za-z]+_\w{1,79}) +(?!-)`,
].map((source) => new RegExp(source, 'g'));

const QUOTED = /(["'`])((?:(?!\1)[^\\\n\0]|\\.){1,12000})\1/y;
/** A backslash before one of these is JSON's, and what it means is read when the text is unescaped. */
const BARE = /(?:[^\s\\\0"'`]|\\[^\snrt"\\]){1,12000}/y;
const LINE_END = /[ \t]*(?:[\r\n\0#]|$)/y;
const STANDS_ALONE = /(?:["']|(?:^|\n)[\s#-]*(?:export )?(?:[\w-]+\.)*)$/;
const VARIABLE = /^[A-Z][A-Z\d_]*=["']?$/;
/** A value that is longer is not searched for others, which would take time by the square of its length. */
const LONG = 1000;
/** As a form says it: “Must be 8 characters”. */
const SENTENCE = /^[A-Z][a-z]+(?: (?:[a-z]+|\d{1,3}),?){3,}\.?$/;
const CALL = /^[a-z_]{3,}[\w.]*[.([]/;
const CODE = /[([{<]|^[&*!@]?[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)+!?$/;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function* settingsIn(text: string, isWanted: (name: string) => boolean): Generator<Setting> {
  for (const pattern of LEADS) {
    let longEnd = 0;
    for (const { 0: lead, groups: { name = '' } = {}, index } of text.matchAll(pattern)) {
      // What follows `//` is a user or a host.
      if (index < longEnd || !isWanted(name) || text.endsWith('://', index)) continue;
      const start = index + lead.length;
      const [, quote = '', quoted] = matchAt(QUOTED, text, start) ?? [];
      const word = quoted ?? matchAt(BARE, text, start)?.[0] ?? '';
      const value = quoted ?? bareValue(word, lead, text.charAt(index - 1));
      if (value.length > LONG) longEnd = start + value.length;
      const isLiteral =
        quoted !== undefined ||
        /^(?:[A-Z][A-Z\d_]*=|--?[\w-]+=|<.*>)$/.test(lead) ||
        /[;?&]/.test(text.charAt(index - 1));
      const endsLine = matchAt(LINE_END, text, start + word.length + 2 * quote.length) !== null;
      const standsAlone = STANDS_ALONE.test(text.slice(Math.max(0, index - 40), index));
      if (value) yield { name, value, lead: lead + quote, isLiteral, endsLine, standsAlone };
    }
  }
}

/** What ends a value depends on where it stands: a password may hold any of these marks. */
function bareValue(word: string, lead: string, before: string): string {
  if (lead.endsWith('>') && lead.startsWith('<')) return word.replace(/<\/.*/, '');
  if (/[?&]/.test(before)) return word.replace(/[&#)>].*/, '');
  return word.replace(/[;&,](?=[A-Za-z][\w-]*=).*/, '').replace(/(?<![,;:.)\]}])[,;:.)\]}]+$/, '');
}

export function* assignedSecrets(text: string): Generator<Secret> {
  for (const setting of settingsIn(text, (name) => tellingOf(name) !== undefined)) {
    const { name, value, lead } = setting;
    if (!isSecret(setting, tellingOf(name))) continue;
    const secret = secretAt('assigned secret', value, lead, name);
    // In code, such a value is as often the name of a field or of an error.
    const mayBeName = !VARIABLE.test(lead) && isWording(value) && /pass|secret|token/i.test(value);
    yield mayBeName ? { ...secret, lead } : secret;
  }
}

function isSecret({ name, value, isLiteral, endsLine, lead }: Setting, telling?: Telling): boolean {
  if (isStandIn(value) || isPath(value) || value.includes('://')) return false;
  const isRandom = value.length >= 8 && !/\s/.test(value) && looksRandom(value);
  // A password of a password manager has brackets too.
  if (!isLiteral && CODE.test(value) && !(isRandom && value.length >= 12 && endsLine && !CALL.test(value)))
    return false;
  if (telling === 'hint') return isRandom && value.length >= 16 && !(isHex(value) && /^keys?$/.test(name));
  // Names in code are made of words, and those of keys in a map have marks between them.
  const isUnbroken =
    /^[A-Za-z\d]{12,}=*$/.test(value) && (isLiteral || !/^[a-z]+(?:[A-Z][a-z]+)+$/.test(value));
  if (isRandom || (isUnbroken && mayBeRandom(value))) return true;

  const isVariable = VARIABLE.test(lead);
  const isChosen = value.length >= 8 && !isWording(value) && !/\s/.test(value);
  if (telling === 'token')
    return (
      (isVariable && value.length >= 8) ||
      (isChosen && /\d.*[a-z]|[a-z].*\d|^[a-z]+$/i.test(value) && !/key$/i.test(name))
    );
  // `pass` is also what a test does, and a label for people is no password.
  const isPlainlyNamed = isVariable || /pass(?:word|wd|phrase)|pwd|secret|[_-]pass$/i.test(name);
  if (value.length < 4 || !isPlainlyNamed) return isChosen;
  if (isLiteral)
    return (
      isVariable ||
      !/\s/.test(value) ||
      /phrase/i.test(name) ||
      !(SENTENCE.test(value) || isWording(value.replace(/[:?!,]/g, '')))
    );
  // In YAML a word needs no quotes, but in code it is a variable, which is mostly named after what it holds.
  return (
    !isWording(value) ||
    (endsLine && !lead.includes(' =') && !/pass|pwd|secret|^[A-Z]|[a-z][A-Z]/.test(value))
  );
}
