import type { Found } from '../../src/api/page/protocol';
import type { Hit } from '../../src/api/page/views';
import { turnNumberIn } from '../core/words';
import { showTurn } from './navigation';
import { ask, complain, getState, setState, type State } from './store';

/** Searches the full text of every branch. A number also finds the turns that bear it, the path's first. */
export async function search(query: string): Promise<void> {
  const { outline } = getState();
  const number = turnNumberIn(query);
  const numbered = outline.turns
    .filter((turn) => turn.number === number)
    .sort((a, b) => Number(outline.isOnPath(b)) - Number(outline.isOnPath(a)))
    .map(({ id }): Hit => ({ turnId: id, entryId: id, part: 0, snippet: '' }));
  const found = await ask({ type: 'search', query });
  if (getState().query !== query || getState().outline !== outline) return;
  const taken = new Set(numbered.map(({ turnId }) => turnId));
  const hits = [...numbered, ...found.hits.filter(({ turnId }) => !taken.has(turnId))];
  setState({ search: { query, hits, ids: new Set(hits.map(({ turnId }) => turnId)), isCut: found.isCut } });
}

/** The index of the match that the conversation shows, or -1. */
export function shownHit({ search, hit }: State): number {
  return search && hit ? search.hits.findIndex(({ turnId }) => turnId === hit.turnId) : -1;
}

export async function stepHit(by: 1 | -1): Promise<void> {
  const { query, search: last } = getState();
  // Enter may come before the search that typing starts.
  if (query.trim() && last?.query !== query) await search(query).catch(complain);
  const hits = getState().search?.hits ?? [];
  const at = shownHit(getState());
  const hit = hits.at(at < 0 ? Math.min(by, 0) : (at + by) % hits.length);
  if (hit) showTurn(hit.turnId);
}

export async function showFound({ turnId, query }: Found): Promise<void> {
  setState({ query });
  showTurn(turnId);
  if (!query) return;
  await search(query);
  showTurn(turnId);
}
