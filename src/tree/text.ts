const PREVIEW_LENGTH = 96;

/** At most `length` UTF-16 units, never half of a character. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text.toWellFormed();
  const kept = text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '');
  return `${kept.trimEnd().toWellFormed()}…`;
}

/** The start of a text on one line, free of control characters, so a terminal shows it as text. */
export function previewOf(text: string, length = PREVIEW_LENGTH): string {
  const start = text.trimStart().slice(0, length * 8);
  return clip(start.replace(/[\s\p{Cc}]+/gu, ' ').trim(), length);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** Markdown, with a fence longer than any run of backticks inside it. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1,
  );
  return `${fence}${language}\n${text}\n${fence}`;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
