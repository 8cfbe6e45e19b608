import { useEffect } from 'react';
import type { Card } from '../../src/views/graph/protocol';
import { ask, getState, setState, useGraph } from './store';

const wanted = new Set<string>();

/** A turn's card, which is fetched when first drawn, along with all others drawn at that time. */
export function useCard(id: string): Card | undefined {
  const card = useGraph((state) => state.cards.get(id));
  useEffect(() => {
    if (card) return;
    if (wanted.size === 0) queueMicrotask(() => void fetchWanted());
    wanted.add(id);
  }, [id, card]);
  return card;
}

async function fetchWanted(): Promise<void> {
  const { cards } = getState();
  const turnIds = [...wanted];
  wanted.clear();
  // Refused only when the session has been left, and then nobody waits for these.
  for (const card of await ask({ type: 'cards', turnIds }).catch(() => [])) cards.set(card.id, card);
  setState({});
}
