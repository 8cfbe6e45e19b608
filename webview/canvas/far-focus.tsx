import { type ReactElement, useLayoutEffect, useRef, useState } from 'react';

/** From afar no card is drawn, so this holds the tree's focus if a card had it. */
export function FarFocus(): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  // The card is still there while this is first rendered.
  const [hadFocus] = useState(() => document.activeElement?.matches('.react-flow__node > *'));
  useLayoutEffect(() => {
    if (hadFocus) ref.current?.focus({ preventScroll: true });
  }, [hadFocus]);
  return (
    <div ref={ref} className="far-focus unseen" role="group" aria-label="The tree from afar" tabIndex={-1} />
  );
}
