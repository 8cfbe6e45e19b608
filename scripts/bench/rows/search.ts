import { equal } from 'node:assert/strict';
import { NEEDLE } from '../conversation';
import { type Lab, SESSION_ID } from '../lab';
import { amount, mb, ms, scales, type Section, staysResponsive } from '../report';
import { alternate } from '../statistics';

export async function search(lab: Lab): Promise<Section> {
  const rows = [['Entries', 'Floor', 'Time', 'Longest block', 'Peak memory']];
  const run = async (entries: number): Promise<{ ms: number; blockMs: number; peakBytes: number }> => {
    const { home, journal } = await lab.stored({ entries, shape: 'chain' });
    const { cost, floor } = await alternate(lab.rounds, {
      cost: () => lab.coppice.search(home, SESSION_ID, NEEDLE),
      floor: () => lab.floor.read(journal),
    });
    equal(cost.count, 1, 'The search did not find the last message alone.');
    const { peakBytes } = await lab.coppice.searchPeak(home, SESSION_ID, NEEDLE);
    rows.push([amount(entries), ms(floor.ms), ms(cost.ms), ms(cost.blockMs), mb(peakBytes)]);
    return { ...cost, peakBytes };
  };
  const [small, large] = [await run(10_000), await run(100_000)];
  return {
    title: 'Search every branch',
    rows,
    targets: [
      staysResponsive('Search', large.blockMs),
      scales('Search: time', small.ms, large.ms),
      scales('Search: memory', small.peakBytes, large.peakBytes),
    ],
  };
}
