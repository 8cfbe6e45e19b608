import { createPatch, OMIT_HEADERS } from 'diff';

const TIMEOUT_MS = 500;

/** An edit as an approval shows it. One that takes too long to compare is shown as a whole replacement. */
export function approvalDiff(before: string, after: string, { stripTrailingCr = false } = {}): string[] {
  const options = { context: 3, stripTrailingCr, headerOptions: OMIT_HEADERS, timeout: TIMEOUT_MS };
  const hunks =
    createPatch('', before, after, undefined, undefined, options) ??
    `${before.replace(/^/gm, '-')}\n${after.replace(/^/gm, '+')}`;
  return hunks.split('\n').filter((line) => /^[-+ @]/.test(line));
}
