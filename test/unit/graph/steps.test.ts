// A turn that a branch, a fork or a shared copy leaves before its end.
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { SessionAnswers } from '../../../src/api/page/answers';
import { cardOf } from '../../../src/api/page/projection';
import { collectPage } from '../../../src/api/page/share/collect';
import { forked } from '../../../src/api/wording/moves';
import { prepareShare } from '../../../src/features/share/share';
import { describeCut } from '../../../webview/core/words';
import { entry, fork, HEADER, lines, openJournal, prompt, reply, scratchStore } from '../../support/sessions';

const step = (n, parentId) => [
  entry('reply', `r${n}`, parentId, {
    ...{ time: n * 1000, model: 'opus', tools: ['Bash'], usage: { input: 100, output: 10, cost: 1 } },
    body: { text: '', toolCalls: [{ id: `c${n}`, name: 'Bash', arguments: '{}' }] },
  }),
  entry('tool_result', `t${n}`, `r${n}`, { time: n * 1000 + 1, body: { text: 'ok', callId: `c${n}` } }),
];

const check = (targetId, exitCode) =>
  entry('check', `check-${targetId}`, targetId, {
    ...{ targetId, exitCode, command: 'npm test', timedOut: false, duration: 1, output: '0'.repeat(64) },
  });

const JOURNAL = lines(
  HEADER,
  prompt('p', null, 'Add coupons'),
  entry('handover', 'h', 'p', { agent: 'claude-code', agentSessionId: 's', folder: '/work' }),
  ...[step(1, 'p'), step(2, 't1'), step(3, 't2')].flat(),
  reply('end', 't3'),
  check('t1', 1),
  check('end', 0),
  prompt('after', 'end'),
  prompt('inside', 't2'),
  reply('other', 'inside'),
);

const cards = ({ tree }) => tree.turns.map((turn) => cardOf(tree, turn));

test('a cut turn shows only what holds up to the cut, and the card below names the step', async () => {
  const session = await openJournal(JOURNAL);
  const part = (nextId) =>
    new SessionAnswers().answer(session, [], { type: 'part', turnId: 'p', part: 0, nextId });
  const { cut, check } = await part('inside');
  expect([describeCut(cut), check]).toEqual(['Cut after step 2 of 3', undefined]);
  expect(cut).toMatchObject({ model: 'Claude Code · opus', duration: 2000, usage: { input: 200, cost: 2 } });
  expect(await part('t1')).toMatchObject({ cut: { step: 1 }, check: { verdict: 'failed' } });
  expect(await part('after')).toMatchObject({ cut: undefined, check: { verdict: 'passed' } });
  expect(cards(session).map(({ fromStep }) => fromStep)).toEqual([undefined, undefined, 2]);
});

test.each(['t2', 'other'])('a fork at %s has no interrupted turn, and keeps the agent', async (at) => {
  const store = scratchStore();
  const [card] = cards(await fork(store, await openJournal(JOURNAL, store), at));
  expect(card).toMatchObject({ status: undefined, lastStep: 2, model: 'Claude Code · opus' });
});

test('the notice of a fork names its source and the step', async () => {
  const source = await openJournal(JOURNAL, scratchStore());
  expect(forked({ source, to: 't2', session: { id: 'abc' }, notes: [] }).message).toContain(
    'Forked “Add coupons” at step 2 of turn 1 into a new session. The source is as it was.',
  );
});

test.each([
  [true, undefined],
  [false, 2],
])('a shared page names the agent (whole tree: %s)', async (isWholeTree, lastStep) => {
  const store = scratchStore();
  const render = async (copy) => ({ text: JSON.stringify((await collectPage(copy)).shared), notes: [] });
  const session = await openJournal(JOURNAL, store);
  const { masked } = await prepareShare(store.home, homedir(), session, { at: 'other', isWholeTree }, render);
  const [card] = JSON.parse(masked.text).opening.cards;
  expect([card.model, card.status, card.lastStep]).toEqual(['Claude Code · opus', undefined, lastStep]);
});
