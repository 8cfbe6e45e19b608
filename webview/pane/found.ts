// What the search found, in the turn that is shown.
import { createContext, type RefObject, useContext, useEffect } from 'react';
import type { Turn } from '../core/outline';
import { occurrences, turnNumberIn } from '../core/words';
import { useGraph } from '../state/store';
import { keepMarked, rangesIn } from '../ui/highlights';

export const Sought = createContext('');

/** The query, if the turn was found by its text. */
export function useQueryFor({ id, number }: Turn): string {
  return useGraph(({ search }) =>
    search?.ids.has(id) && turnNumberIn(search.query) !== number ? search.query : '',
  );
}

export function useHasMatch(...texts: (string | undefined)[]): boolean {
  const query = useContext(Sought);
  return texts.some((text = '') => occurrences(text, query).length > 0);
}

/** Marks each match, and scrolls to the first. */
export function useMarkedMatches(ref: RefObject<Element | null>, query: string): void {
  useEffect(() => {
    const element = ref.current;
    if (!element || !query) return undefined;
    let hasScrolled = false;
    return keepMarked(element, () => {
      const found = rangesIn(element, occurrences(element.textContent, query));
      if (!hasScrolled && found[0]) scrollTo(found[0]);
      hasScrolled ||= found.length > 0;
      return { found };
    });
  }, [ref, query]);
}

/** A range has no `scrollIntoView`, and its element may be a long block of code with a scrollbar. */
function scrollTo(range: Range): void {
  for (let box = range.endContainer.parentElement; box; box = box.parentElement) {
    const [match, { top, bottom }] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (match.bottom > bottom) box.scrollTop += match.top - (top + bottom) / 2;
  }
}
