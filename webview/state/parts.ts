import { useEffect, useState } from 'react';
import type { Part } from '../../src/api/page/views';
import type { OutlineTurn } from '../core/outline';
import { ask, useNavigator } from './store';

const MOST_KEPT = 400;

interface Loaded {
  value?: Part;
  error?: string;
  /** What it is the answer to. A session that comes afresh has new turns, whose revisions start again. */
  turn: OutlineTurn;
  revision: number;
  asked: string;
}

/** So that a row which scrolls back into view has its height at once. */
const kept = new Map<OutlineTurn, Loaded[]>();

/** One part of a turn. While a newer answer is on its way, the old one stays. */
export function usePart(
  turn: OutlineTurn,
  part: number,
  nextId?: string,
  around?: string,
): Loaded | undefined {
  const revision = useNavigator(() => turn.revision);
  const asked = JSON.stringify([nextId, around]);
  const [loaded, setLoaded] = useState(() => kept.get(turn)?.[part]);
  const isFresh = loaded?.turn === turn && loaded.revision === revision && loaded.asked === asked;
  useEffect(() => {
    if (isFresh) return undefined;
    let isWanted = true;
    ask({ type: 'part', turnId: turn.id, part, nextId, around }).then(
      (value) => isWanted && setLoaded(keep(turn, part, { value, turn, revision, asked })),
      (error: Error) => isWanted && setLoaded({ error: error.message, turn, revision, asked }),
    );
    return () => void (isWanted = false);
  }, [turn, part, nextId, around, revision, asked, isFresh]);
  return loaded;
}

function keep(turn: OutlineTurn, part: number, loaded: Loaded): Loaded {
  const parts = kept.get(turn) ?? [];
  kept.delete(turn);
  kept.set(turn, parts);
  for (const oldest of kept.keys()) if (kept.size > MOST_KEPT) kept.delete(oldest);
  return (parts[part] = loaded);
}
