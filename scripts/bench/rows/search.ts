import { equal } from 'node:assert/strict';
import { NEEDLE } from '../conversation';
import { type Lab, SESSION_ID } from '../lab';
import { atMost, ms, type Section, staysResponsive, times } from '../report';
import { alternate } from '../statistics';

export async function search(lab: Lab): Promise<Section> {
  const { home } = await lab.stored({ entries: 100_000, shape: 'chain' });
  const { cost } = await alternate(lab.fewRounds, {
    cost: () => lab.coppice.search(home, SESSION_ID, NEEDLE),
  });
  equal(cost.count, 1, 'The search did not find the last message alone.');
  const { inside, everywhere } = await lab.coppice.searchIndexed(home, SESSION_ID, NEEDLE);
  return {
    title: 'In a session of 100,000 entries',
    rows: [
      ['Work', 'Time'],
      ['Search every branch, with no index', ms(cost.ms)],
      ['The same with the index', ms(inside)],
    ],
    targets: [
      staysResponsive('Search every branch', cost.blockMs),
      atMost('Search in a session: over the search of all', inside / everywhere, 2, times),
    ],
  };
}
