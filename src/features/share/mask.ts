// Takes known secrets and the home folder out of any text.
import { count, escapeRegExp, previewOf } from '../../tree/text';
import { looksRandom, randomRunsIn } from './detect/randomness';
import type { Secret } from './detect/secret';

const HOME_IN_PATH = /^(\/(home|Users)\/[^/]+|[A-Za-z]:\\Users\\[^\\]+)/;
/** Spellings are looked up by so many of their first characters. Less than that of a secret gives little away. */
const START = 5;
const MOST_OVERLAP = 64;
const CUT = /…|\.\.\.|$/y;

export interface Finding {
  /** What the user keeps it by: a secret's number, a file's path, or `home`. */
  id: string;
  kind: string;
  /** Enough to tell which it is, and no more. */
  hint: string;
  place?: string;
}

/** One way in which a secret may be written. Its first `lead` characters only say where it stands. */
interface Spelling {
  text: string;
  lead: number;
  mark: string;
  isWord: boolean;
}

/** This machine's, and that of the machine which the session came from. */
export function homeFolders(home: string, workspace: string | null): string[] {
  const all = [home.replace(/[\\/]+$/, ''), HOME_IN_PATH.exec(workspace ?? '')?.[0] ?? ''];
  return [...new Set(all)].filter((folder) => folder.length > 3);
}

export class Mask {
  /** The longest first. */
  private readonly spellings = new Map<string, Spelling[]>();
  private readonly starts: RegExp | undefined;
  private readonly homePatterns: RegExp[];
  private readonly homesMet = new Set<number>();

  /** `kept` has the ids of the findings that stay readable. The others keep their numbers. */
  constructor(
    private readonly secrets: Secret[],
    private readonly homes: string[],
    kept: ReadonlySet<string> = new Set(),
  ) {
    const keptValues = secrets.filter((_, index) => kept.has(idOf(index))).map(({ value }) => value);
    const all = secrets.flatMap((secret, index) =>
      kept.has(idOf(index)) ? [] : spellingsOf(secret, markOf(index)),
    );
    for (const spelling of all.sort((a, b) => b.text.length - a.text.length)) {
      const start = spelling.text.slice(0, START);
      if (keptValues.includes(spelling.text)) continue;
      if (!this.spellings.get(start)?.push(spelling)) this.spellings.set(start, [spelling]);
    }
    const starts = [...this.spellings.keys()].sort((a, b) => b.length - a.length);
    this.starts = starts.length > 0 ? new RegExp(starts.map(escapeRegExp).join('|'), 'g') : undefined;
    this.homePatterns = kept.has('home') ? [] : homes.map(patternForHome);
  }

  readonly apply = (text: string): string => {
    let masked = this.withoutSecrets(text);
    for (const [index, pattern] of this.homePatterns.entries())
      masked = masked.replace(pattern, () => (this.homesMet.add(index), '~'));
    return masked;
  };

  /** What was masked on the way to this text. A secret in what the text leaves out is no news. */
  findingsIn(masked: string): Finding[] {
    const marks = new Set(masked.match(/«masked \d+»/g));
    const secrets = this.secrets.flatMap(({ kind, value, place }, index) =>
      marks.has(markOf(index)) ? { id: idOf(index), kind, hint: hintAt(value), place } : [],
    );
    const homes = this.homes.filter((_, index) => this.homesMet.has(index) && masked.includes('~'));
    return homes.length > 0
      ? [...secrets, { id: 'home', kind: 'home folder', hint: homes.join(', ') }]
      : secrets;
  }

  private withoutSecrets(text: string): string {
    const { starts } = this;
    if (!starts) return text;
    let [masked, done] = ['', 0];
    for (let match; (match = starts.exec(text));) {
      const { 0: start, index } = match;
      // One secret may start within another, so the search goes on from the next character.
      starts.lastIndex = index + 1;
      const spellings = this.spellings.get(start) ?? [];
      const whole = spellings.find((it) => standsAt(it, text, index));
      const spelling = whole ?? spellings.find((it) => cutLength(it, text, index) > 0);
      if (!spelling) continue;
      const end = index + (whole ? whole.text.length : cutLength(spelling, text, index));
      if (end <= done) continue;
      masked += text.slice(done, Math.max(done, index + spelling.lead)) + spelling.mark;
      done = end;
      starts.lastIndex = Math.max(index + 1, end - MOST_OVERLAP);
    }
    return masked + text.slice(done);
  }
}

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const ESCAPES: ((text: string) => string)[] = [
  (text) => text,
  inJson,
  (text) => inJson(inJson(text)),
  (text) => inJson(inJson(inJson(text))),
  (text) => encodeURIComponent(text.toWellFormed()),
  (text) => encodeURI(text.toWellFormed()),
  (text) => new URLSearchParams({ _: text }).toString().slice('_='.length),
];

function spellingsOf({ value, lead }: Secret, mark: string): Spelling[] {
  const isWord = lead !== undefined || (/^(\p{L}{1,12}|\d{1,12})$/u.test(value) && !looksRandom(value));
  const escaped = ESCAPES.map((escape) => [escape(lead ?? ''), escape(value)]);
  // However else its punctuation is escaped or cut off, the random part of a secret is the same.
  const others = isWord ? [] : [...inBase64(value), unescape(value), ...randomRunsIn(value, 10)];
  const byText = new Map(
    [...escaped, ...others.map((it) => ['', it])].map(([before = '', it]) => [before + it, before.length]),
  );
  return [...byText].map(([text, lead]) => ({ text, lead, mark, isWord }));
}

/** Alone, and at each place in a longer text, less the characters that it shares with its neighbours there. */
function inBase64(value: string): string[] {
  const bytes = Buffer.from(value);
  const inside = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64').replace(/=+$/, ''), ...inside.filter(({ length }) => length > START)];
}

function standsAt({ text: spelt, lead, isWord }: Spelling, text: string, index: number): boolean {
  if (!text.startsWith(spelt, index)) return false;
  const around =
    (lead > 0 || text.charAt(index - 2) === '\\' ? '' : text.charAt(index - 1)) +
    text.charAt(index + spelt.length);
  return !isWord || !/[A-Za-z\d]/.test(around);
}

/** How much of a secret there is, where an agent has cut a title or an output short in the middle of it. */
function cutLength({ text: spelt, isWord }: Spelling, text: string, index: number): number {
  let length = 0;
  while (length < spelt.length && spelt[length] === text[index + length]) length++;
  CUT.lastIndex = index + length;
  const cut = CUT.exec(text)?.[0];
  // A text may well end in a word that a password starts with.
  const isCut = cut !== undefined && (cut === '…' || randomRunsIn(spelt.slice(0, length), START).length > 0);
  return isCut && !isWord ? length : 0;
}

const idOf = (index: number): string => String(index + 1);

/** Numbered, so that a change from one secret to another still shows. */
const markOf = (index: number): string => `«masked ${idOf(index)}»`;

const hintAt = (value: string): string =>
  `${previewOf(value.slice(0, Math.min(6, value.length / 4)))}… (${count(value.length, 'character')})`;

/** With either slash, escaped or not, and with the dashes by which agents name a project's folder. */
function patternForHome(home: string): RegExp {
  const names = home.split(/[\\/]/).map((name) => escapeRegExp(name).replace(':', '(?::|%3A)'));
  const dashed = home.replace(/[^a-zA-Z0-9]/g, '-');
  const spelt = names.join(String.raw`(?:\\*/|\\+|%2F)`);
  // `\n` before a path is a line break in JSON.
  return new RegExp(String.raw`(?:(?<![\w.])|(?<=\\[nt]))${spelt}(?![\w-])|(?<=[\\/]-?)${dashed}(?=-)`, 'gi');
}
