const MOST_WORDS = 8;
const LONGEST = 60;

/** A title's first words, fit for any file system. Empty if it has none. */
export function fileNameFor(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.slice(0, MOST_WORDS).join('-')].slice(0, LONGEST).join('').replace(/-$/, '');
}
