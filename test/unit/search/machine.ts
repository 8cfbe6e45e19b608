// A user's machine: a store, and other agents' folders beside it.
import { onTestFinished } from 'vitest';
import { parseQuery } from '../../../src/features/search/index/query';
import { Searcher } from '../../../src/features/search/searcher';
import { scratchFolder, scratchStore } from '../../support/sessions';

export function newMachine(store = scratchStore(), dist?: string) {
  const surroundings = { home: scratchFolder(), workspace: scratchFolder(), env: {} };
  const searcher = new Searcher(store, dist);
  onTestFinished(() => searcher.close());
  const results = async (typed: string, limit = 20) => {
    await searcher.refresh(surroundings);
    let last;
    for await (const found of searcher.search(parseQuery(typed), limit)) last = found;
    return last;
  };
  const search = async (typed: string, limit?: number) => (await results(typed, limit)).hits;
  const turns = async (typed: string) => (await search(typed)).map(({ turnId }) => turnId);
  return { store, ...surroundings, surroundings, searcher, results, search, turns };
}
