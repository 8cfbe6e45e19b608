// What the search found, in the turn that is shown.
import { createContext, type RefObject, useEffect } from 'react';
import { useShallow } from 'zustand/shallow';
import type { TurnItem } from '../../src/api/page/views';
import { exactOccurrences, occurrences, type Span } from '../../src/features/search/index/matching';
import type { OutlineTurn } from '../core/outline';
import { useNavigator } from '../state/store';
import { keepMarked, rangesIn } from '../ui/highlights';

export interface Match {
  query: string;
  entryId: string;
  part: number;
  /** The turn has the query as it stands, so its single words elsewhere in the turn are only noise. */
  isExact: boolean;
}

const spansOf = ({ query, isExact }: Match, text: string): Span[] =>
  (isExact ? exactOccurrences : occurrences)(text, query);

export const Sought = createContext<Match | undefined>(undefined);

/** The match that is being shown, if it is in this turn and was found by its text. */
export function useSought({ id }: OutlineTurn): Match | undefined {
  return useNavigator(
    useShallow(({ search, hit }) => {
      const found = hit?.turnId === id ? search?.hits.find(({ turnId }) => turnId === id) : undefined;
      if (!search || !found?.snippet) return undefined;
      const { entryId, part, snippet } = found;
      const isExact = exactOccurrences(snippet, search.query).length > 0;
      return { query: search.query, entryId, part, isExact };
    }),
  );
}

/** Whether a folded step has to open for the match to be seen. */
export function holds(step: TurnItem, match: Match | undefined): boolean {
  if (!match) return false;
  if (step.type === 'activity') return step.steps.some((inner) => holds(inner, match));
  if (step.type === 'call') return step.entryId === match.entryId || step.resultId === match.entryId;
  return spansOf(match, step.text).length > 0;
}

/** Marks each match, and in the part that was found scrolls to the first. */
export function useMarkedMatches(
  ref: RefObject<Element | null>,
  match: Match | undefined,
  part: number,
): void {
  useEffect(() => {
    const element = ref.current;
    if (!element || !match) return undefined;
    let settling: number | undefined;
    const until = match.part === part ? Date.now() + LOADING_MS : 0;
    let hasScrolled = match.part !== part;
    const stop = keepMarked(element, () => {
      const found = rangesIn(element, spansOf(match, element.textContent));
      const [first] = found;
      clearTimeout(settling);
      if (first && (!hasScrolled || Date.now() < until))
        settling = window.setTimeout(() => (hasScrolled = scrollTo(first)), SETTLE_MS);
      return { found };
    });
    return () => {
      clearTimeout(settling);
      stop();
    };
  }, [ref, match, part]);
}

/** The list first has to come to rest at the row. */
const SETTLE_MS = 120;
/** For so long, steps that open and load may still push the match out of sight. */
const LOADING_MS = 2000;

/** A range has no `scrollIntoView`, and its element may be a long block of code with a scrollbar. */
function scrollTo(range: Range): true {
  for (let box = range.endContainer.parentElement; box; box = box.parentElement) {
    const [match, { top, bottom, left, right }] = [
      range.getBoundingClientRect(),
      box.getBoundingClientRect(),
    ];
    if (match.bottom > bottom || match.top < top) box.scrollTop += match.top - (top + bottom) / 2;
    if (match.right > right) box.scrollLeft += match.left - (left + right) / 2;
  }
  return true;
}
