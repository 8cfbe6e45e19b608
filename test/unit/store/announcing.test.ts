import { expect, test } from 'vitest';
import { anotherWindow, newSession, openSession, scratchStore } from '../../support/sessions';

test('a second window sees attempts as running, and none of them as holding it up', async () => {
  const store = scratchStore();
  const session = await newSession(store, ['one']);
  const follower = await openSession(anotherWindow(store), session.id);
  const seen = async () => {
    await session.announce();
    await follower.poll();
    return [follower.runningTurnIds, follower.streamingTurnId];
  };

  for (const turnId of ['a', 'b']) session.runs.add({ turnId, isInCopy: true });
  expect(await seen()).toEqual([['a', 'b'], undefined]);
  session.runs.clear();
  expect(await seen()).toEqual([[], undefined]);
});
