const PREVIEW_LENGTH = 96;
/** White space and control characters. The lookahead spares replacing every single space with itself. */
const GAP = /(?! [!-~])[\s\0-\x1f\x7f-\x9f]+/g; // eslint-disable-line no-control-regex -- `\p{Cc}` is slower

/** At most `length` UTF-16 units, never half of a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text.toWellFormed() : `${startOf(text, length - 1)}…`;
}

/** The start of a text on one line, free of control characters, so a terminal shows it as text. */
export function previewOf(text: string, length = PREVIEW_LENGTH): string {
  return clip(oneLine(text, length), length);
}

/**
 * What a head keeps of its text: a little more than a preview shows, so that the ellipsis is added only on
 * showing it. That one character would double the memory of a plain string, and slow its parsing.
 */
export function storedPreview(text: string): string | undefined {
  return startOf(oneLine(text, PREVIEW_LENGTH), PREVIEW_LENGTH + 4) || undefined;
}

function oneLine(text: string, length: number): string {
  const firstOf = (units: number): string => text.trimStart().slice(0, units).replace(GAP, ' ').trim();
  // Most texts fill a line from little more than its length.
  const line = firstOf(length + 24);
  return line.length > length + 8 ? line : firstOf(length * 8);
}

function startOf(text: string, length: number): string {
  const kept = text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
  return kept.trimEnd().toWellFormed();
}

/** A whole number with commas. The first use of `Intl` would hold the event loop for tens of milliseconds. */
export const grouped = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

/** “a, b and c”, likewise without `Intl`. */
export const inProse = (items: string[], word: 'and' | 'or' = 'and'): string =>
  [items.slice(0, -1).join(', '), ...items.slice(-1)].filter(Boolean).join(` ${word} `);

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** Markdown, with a fence longer than any run of backticks inside it. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1,
  );
  return `${fence}${language}\n${text}\n${fence}`;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const MOST_NAMES = 3;

/** As many names as a sentence can hold, and the number of the others. */
export function someOf(names: string[]): string {
  const named = names.slice(0, MOST_NAMES).map((name) => previewOf(name));
  const more = names.length - named.length;
  return `${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** As `2026-03-01 14:05`, in local time. `toLocaleString` would take longer to start than most commands do. */
export function minuteOf(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return Number.isNaN(+local) ? '' : local.toISOString().slice(0, -8).replace('T', ' ');
}

export const dayOf = (time: number): string => minuteOf(time).slice(0, -6);

/** As `950`, `12k` or `1.2M`. */
export const rounded = (amount: number): string =>
  amount.toLocaleString('en-US', { notation: 'compact' }).replace('K', 'k');

export const inDollars = (cost: number): string => `$${cost.toFixed(cost < 0.1 ? 3 : 2)}`;
