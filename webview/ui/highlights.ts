// Marks in rendered Markdown and code. They are CSS highlights, so React's elements stay untouched.
import type { Span } from '../../src/features/search/index/matching';

export type Marks = Partial<Record<'found' | 'removed' | 'added', Range[]>>;

/** The ranges for spans of an element's `textContent`, which come in order. */
export function rangesIn(element: Element, spans: readonly Span[]): Range[] {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let passed = 0;
  texts.nextNode();
  const locate = (offset: number): [Node, number] => {
    for (
      let length;
      (length = texts.currentNode.nodeValue?.length ?? 0) < offset - passed;
      passed += length
    ) {
      if (!texts.nextNode()) break;
    }
    return [texts.currentNode, offset - passed];
  };
  return spans.map(([from, to]) => {
    const range = new Range();
    range.setStart(...locate(from));
    range.setEnd(...locate(to));
    return range;
  });
}

/** Shows what `mark` returns, afresh whenever the element's content changes. Returns how to stop. */
export function keepMarked(element: Element, mark: () => Marks): () => void {
  let shown: [Highlight, Range][] = [];
  const erase = (): void => shown.forEach(([highlight, range]) => highlight.delete(range));
  const paint = (): void => {
    erase();
    shown = Object.entries(mark()).flatMap(([name, ranges]) => {
      const highlight = CSS.highlights.get(name) ?? new Highlight();
      CSS.highlights.set(name, highlight);
      return ranges.map((range): [Highlight, Range] => [highlight.add(range), range]);
    });
  };
  const observer = new MutationObserver(paint);
  observer.observe(element, { subtree: true, childList: true, characterData: true });
  paint();
  return () => {
    observer.disconnect();
    erase();
  };
}
