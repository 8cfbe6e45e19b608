import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tokensIn } from '../../../src/agents/builtin/tokens';
import { ask, scratchFolder } from '../../support/sessions';
import { windowWith } from '../window/window';

const words = (name, times) => `${name} ${'😀 é '.repeat(times)}end of ${name}`;
const SMALL = { listed: { contextWindow: 4000 } };

async function windowAfter(prompts, options) {
  const window = await windowWith(prompts.slice(0, 1), options);
  for (const text of prompts.slice(1)) await ask(window.session, text);
  window.model.requests.length = 0;
  return window;
}

test('a compaction keeps the last two turns whole, and summarises all the rest', async () => {
  const window = await windowAfter([words('alpha', 40), 'beta', 'gamma', 'delta']);
  window.model.queue('The summary.');
  expect((await window.finish({ type: 'compact', focus: 'the letters' })).message).toContain(
    'keeping 2 turns whole',
  );
  expect(window.model.lastRequest.prompts[0]).toMatch(
    /alpha[^]*re: beta\n<\/conversation>[^]*Focus on: the letters/,
  );
  expect(await window.ask('epsilon')).toEqual([
    expect.stringContaining('The summary.'),
    'gamma',
    'delta',
    'epsilon',
  ]);
});

test('a prompt that does not fit waits, and is answered after a few summary requests that do fit', async () => {
  const prompts = ['first', ...['alpha', 'beta', 'gamma'].map((name) => words(name, 240))];
  const window = await windowAfter(prompts, { ...SMALL, workspace: scratchFolder() });
  const { model } = window;
  const refused = await window.finish({ type: 'prompt', text: 'next' });
  expect(refused).toMatchObject({
    message: expect.stringContaining('Compacting takes 2 requests'),
    offers: [{ title: 'Compact and continue' }],
  });
  expect(model.requests).toEqual([]);

  model.queue('Summary 1.', 'Summary 2.');
  await window.finish(refused.offers[0].command);
  const [first, second, answered] = model.requests.map(({ prompts }) => prompts);
  expect(Number(/at most (\d+) words/.exec(first[0])[1])).toBeGreaterThan(250);
  expect(second[0]).toContain('Summary 1.');
  expect(`${first}${second}`).not.toContain('\uFFFD');
  expect([answered[0], answered.at(-1)]).toEqual([expect.stringContaining('Summary 2.'), 'next']);
  for (const { messages, tools } of model.requests)
    expect(tokensIn(JSON.stringify([messages, tools]))).toBeLessThan(3000);
  expect(window.session.tree.leaf.turn.prompt.head.preview).toBe('next');
});

test('what compacting cannot help is refused before any request', async () => {
  const window = await windowAfter(['alpha'], SMALL);
  expect((await window.finish({ type: 'compact' })).message).toContain('nothing to compact');
  expect((await window.finish({ type: 'prompt', text: words('beta', 2000) })).message).toContain(
    'last prompt alone is too long',
  );
  expect(window.model.requests).toEqual([]);
});

test.each([
  [' ', 'empty summary'],
  [words('summary', 500), 'too long'],
  [words('summary', 100), 'gains nothing'],
  [{ text: 'Half a summ', end: 'drop' }, 'connection to Local broke'],
])('a useless summary changes nothing (%#)', async (answer, cause) => {
  const window = await windowAfter(['alpha', 'beta', 'gamma'], SMALL);
  const before = readFileSync(window.session.journal.path);
  window.model.queue(answer);
  expect((await window.finish({ type: 'compact' })).message).toMatch(
    new RegExp(`${cause}.*nothing has changed`),
  );
  expect(readFileSync(window.session.journal.path)).toEqual(before);
});

test('a branch summary covers the turns that were left, and no others', async () => {
  const window = await windowAfter(['shared', 'left']);
  const { offers } = await window.run({ type: 'branch', turn: '1' });
  window.model.queue('We went left.');
  await window.finish(offers[0].command);
  expect(window.model.lastRequest.prompts[0]).toContain(
    '">\n[user]\nleft\n\n[assistant]\nre: left\n</conversation>',
  );
  expect((await window.finish({ type: 'carry' })).message).toContain('already carries');
  expect((await window.finish({ type: 'carry', turn: '1' })).message).toContain('no turns of its own');
  expect(await window.ask('right')).toEqual(['shared', expect.stringContaining('We went left.'), 'right']);
});
