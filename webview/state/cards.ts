import { useEffect } from 'react';
import type { Card } from '../../src/api/page/views';
import { ask, getState, setState, useNavigator } from './store';

const BATCH = 500;
const wanted = new Set<string>();

/** A turn's card, which is fetched when first drawn, along with all others drawn at that time. */
export function useCard(id: string): Card | undefined {
  const card = useNavigator((state) => state.cards.get(id));
  // A card that is still on its way when its turn grows, or the session is sent afresh, is asked for again.
  const cards = useNavigator((state) => state.cards);
  const revision = useNavigator(({ outline }) => outline.get(id)?.revision);
  useEffect(() => {
    if (card) return;
    if (wanted.size === 0) queueMicrotask(() => void fetchWanted());
    wanted.add(id);
  }, [id, card, cards, revision]);
  return card;
}

async function fetchWanted(): Promise<void> {
  const { cards } = getState();
  const ids = [...wanted];
  wanted.clear();
  while (ids.length > 0) {
    // Refused only when the session has been left, and then nobody waits for these.
    const fetched = await ask({ type: 'cards', turnIds: ids.splice(0, BATCH) }).catch(() => []);
    for (const card of fetched) cards.set(card.id, card);
    setState({});
  }
}
