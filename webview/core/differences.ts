import { diffWordsWithSpace } from 'diff';
import type { Span } from '../../src/features/search/index/matching';

const DIFF_MS = 200;
/** A shared stretch this short, between two differences, is chance. */
const LONGEST_CHANCE = 5;
/** With less of the shorter text in common, nearly every word would be marked. */
const LEAST_SHARED = 0.25;

/** Where each text differs from the other. Undefined when they are too unlike for that to help. */
export function differences(left: string, right: string): [left: Span[], right: Span[]] | undefined {
  const changes = diffWordsWithSpace(left, right, { timeout: DIFF_MS });
  if (!changes) return undefined;
  const spansIn = (other: 'added' | 'removed'): Span[] => {
    const spans: Span[] = [];
    let at = 0;
    for (const { value, added, removed } of changes.filter((change) => !change[other])) {
      const from = at;
      at += value.length;
      if (!added && !removed) continue;
      const last = spans.at(-1);
      if (last && from - last[1] <= LONGEST_CHANCE) last[1] = at;
      else spans.push([from, at]);
    }
    return spans;
  };
  const [inLeft, inRight] = [spansIn('added'), spansIn('removed')];
  const shared = (text: string, spans: Span[]): number =>
    spans.reduce((rest, [from, to]) => rest - (to - from), text.length);
  const isAlike =
    Math.min(shared(left, inLeft), shared(right, inRight)) >=
    LEAST_SHARED * Math.min(left.length, right.length);
  return isAlike ? [inLeft, inRight] : undefined;
}
