import { expect, test } from 'vitest';
import { Feed } from '../../../src/api/page/feed';
import { HEADER, lines, prompt, writeJournal } from '../../support/sessions';
import { openWindow } from '../window/window';

test('a very large tree is glimpsed first, and then sent whole with what happened meanwhile', async () => {
  const window = await openWindow();
  const turns = Array.from({ length: 20_001 }, (_, at) => prompt(`p${at}`, at ? `p${at - 1}` : null));
  writeJournal(window.store, lines(HEADER) + turns.map((turn) => lines(turn)).join(''));
  await window.run({ type: 'resume', target: HEADER.id });
  const posted = [];
  const feed = new Feed(window, { isVisible: () => true, post: (message) => posted.push(message) });

  feed.flush();
  await window.run({ type: 'branch', turn: 'p5' });
  await expect.poll(() => posted.at(-1).session.leafId, { timeout: 20_000 }).toBe('p5');
  feed.dispose();

  const [glimpse, whole] = posted;
  expect([glimpse.type, glimpse.rows[0][1], glimpse.rows.at(-1)]).toEqual([
    'glimpse',
    -1,
    ['p20000', glimpse.rows.length - 2, 'prompt', 20_001, 1],
  ]);
  expect([whole.type, whole.rows.length]).toEqual(['open', 20_001]);
});
