// Tells what a machine drew by chance from what a person named, by which characters stand next to each other.

/** For each letter, those that commonly follow it. They make nine in ten pairs in words, and a third by chance. */
const FOLLOWERS = `a:abcdgiklmnprstuvwy b:abeiloru c:acehiklortu d:adeiorsu e:acdefgilmnprstvwxy f:aefiloru
  g:aeghinorsu h:aehiot i:abcdefgilmnoprstvz j:eos k:eiks l:adeilostuy m:abeimopu n:acdefgiknostu
  o:abcdfgiklmnoprstuvw p:aeiloprstu q:u r:acdegikmnorstuvy s:acehiklopstuwy t:acehilorstuy u:bceilmnprstu
  v:aei w:aehinors x:pt y:ps z:e`;
const COMMON_PAIRS = new Set(
  FOLLOWERS.split(/\s+/).flatMap((row) => [...row.slice(2)].map((next) => row.charAt(0) + next)),
);
/** No more of a long value is needed to tell. */
const MOST_JUDGED = 200;

/** Or a UUID. Ids and hashes look so as often as secrets do. */
export const isHex = (text: string): boolean =>
  /^(?:(?:0x)?(?=\d*[a-f])[\da-f]{12,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(text);

export const looksRandom = (value: string): boolean => oddnessOf(value) > 0.34;

/** For where the surroundings already say that a secret stands here. A long name in camel case may pass too. */
export const mayBeRandom = (value: string): boolean => oddnessOf(value) > (value.length < 12 ? 0.34 : 0.19);

/** The share of a value's neighbours that words do not have. */
function oddnessOf(value: string): number {
  const text = value.slice(0, MOST_JUDGED).replace(/=+$/, '');
  if (isHex(text) || /^(?:[a-z]{22,}|[A-Z]{22,})$/.test(text)) return 1;
  let oddness = 0;
  for (let at = 1; at < text.length; at++) {
    const pair = text.slice(at - 1, at + 1);
    // Every word of `camelCase` starts so.
    if (/[a-z][A-Z]/.test(pair)) oddness += /^[a-z]{2}/.test(text.slice(at + 1)) ? 0.5 : 1;
    else if (/[a-z]{2}/i.test(pair)) oddness += COMMON_PAIRS.has(pair.toLowerCase()) ? 0 : 1;
    else if (/[a-z]\d|\d[a-z]|[!#$%^&*]/i.test(pair)) oddness++;
  }
  return oddness / Math.max(1, text.length - 1);
}

/** The stretches of letters and digits in a text that are this long and look random. */
export const randomRunsIn = (text: string, shortest: number): string[] =>
  (text.match(/[A-Za-z\d]+/g) ?? []).filter((run) => run.length >= shortest && looksRandom(run));

/** One word or a short number, which any text may hold for a reason of its own. */
export const isPlainWord = (text: string): boolean =>
  /^\d{1,7}$/.test(text) ||
  (/^(?:\p{Lu}?\p{Ll}{1,12}|\p{Lu}{1,12})$/u.test(text) && (text.length < 9 || !looksRandom(text)));

/** As `PyJWKSetError` does, where abbreviations hide that a person wrote it. */
export function hasWords(value: string): boolean {
  const words = (value.match(/[A-Z][a-z]{4,}|[a-z]{6,}/g) ?? []).filter((word) => oddnessOf(word) < 0.15);
  return words.join('').length >= value.length / 3;
}
