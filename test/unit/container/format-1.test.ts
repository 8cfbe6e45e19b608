// test/fixtures/format-1 is what format version 1 wrote. People have such files: never regenerate it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { importFile } from '../../../src/ingest/import/import';
import { isConversation } from '../../../src/tree/entries';
import { anotherWindow, ask, openSession, said, scratchStore } from '../../support/sessions';
import { everythingIn } from './support';

const FROZEN = join(import.meta.dirname, '../../fixtures/format-1');

function frozenStore() {
  const store = scratchStore();
  cpSync(join(FROZEN, 'store'), store.home.root, { recursive: true });
  return store;
}

test('a store of format version 1 is listed, and is sound', async () => {
  const store = frozenStore();
  expect(await store.rows()).toMatchObject([
    { id: 'hazel', title: 'The garden plan', turns: 4, workspace: '/projects/garden', pinned: true },
    { id: 'shoot', turns: 1, spawnDepth: 1, forkedFrom: { sessionId: 'hazel' }, archivedByHand: true },
    { id: 'vkq1dqn1', title: 'List the beds.', agent: 'pi' },
  ]);
  expect((await checkSessions(store, false)).damaged).toEqual([]);
});

test.each(['hazel', 'shoot', 'vkq1dqn1'])(
  'its session %s opens with every field, and takes a new turn',
  async (id) => {
    const store = frozenStore();
    const file = readFileSync(store.home.journal(id), 'utf8');
    const [header, ...entries] = file
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const session = await openSession(store, id);
    expect(await everythingIn(session)).toMatchObject({
      header,
      entries: expect.arrayContaining(entries.filter(isConversation)),
      moves: entries.filter(({ type }) => type === 'move'),
    });

    const before = await said(session);
    await ask(session, 'next');
    expect(await anotherWindow(store).using(id, said)).toEqual([...before, 'next', 're: next']);
  },
);

test('its branches give the model what they gave it then', async () => {
  const session = await openSession(frozenStore(), 'hazel');
  expect([...session.tree.labels]).toEqual([['v5b14c', 'start']]);
  expect(session.tree.leaf?.head).toMatchObject({ status: 'interrupted' });
  expect(await said(session)).toEqual([
    expect.stringContaining('The plan has hazel.'),
    'When is it cut?',
    'Every seven years.',
    'In which month?',
    'In late win',
  ]);
  expect(await said(session, 'fx2cbr')).toEqual([
    expect.stringMatching(/Clay soil\..*Add a tree to the plan\./s),
    '',
    'Written.',
    'I added hazel 🌳.',
    'And an oak?',
  ]);
});

test('a container of version 1 holds all of that session', async () => {
  const store = scratchStore();
  await importFile(store, join(FROZEN, 'hazel.coppice.json'));
  expect(await store.using('hazel', everythingIn)).toEqual(await frozenStore().using('hazel', everythingIn));
});
