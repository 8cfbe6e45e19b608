import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { Journal } from '../../../src/store/journal';
import {
  anotherWindow,
  ask,
  fork,
  newSession,
  openSession,
  said,
  scratchStore,
} from '../../support/sessions';
import { exported } from '../container/support';

const ALTERED = (line: number) => expect.stringMatching(`^Line ${line}: it has changed since it was written`);

async function written(change: (journal: string, ids: string[]) => string = (journal) => journal) {
  const store = scratchStore();
  const session = await newSession(store, ['one', 'two']);
  await session.append({ type: 'title', parentId: session.tree.leafId, title: 'Hedge' });
  await store.close(session);
  const { path } = session.journal;
  writeFileSync(
    path,
    change(
      readFileSync(path, 'utf8'),
      session.tree.log.map(({ id }) => id),
    ),
  );
  return { store, path, id: session.id };
}

test('a change to any one byte of a journal is reported, unless it is to the name of a checksum', async () => {
  const { path } = await written();
  const sound = readFileSync(path);
  const unnoticed = new Set<string>();
  for (const at of sound.keys()) {
    writeFileSync(path, sound.with(at, sound[at] ^ 1));
    const journal = await Journal.open('any', path);
    await journal.verify().finally(() => journal.close());
    if (journal.warnings.length === 0) unnoticed.add(sound.toString('latin1', at - 3, at + 4));
  }
  expect([...unnoticed].filter((around) => !around.includes('"sum') && !around.includes('sum"'))).toEqual([]);
});

test('a changed parent is found on opening, and a changed body only when it is read', async () => {
  const { store, id } = await written((journal, [first, second]) =>
    journal
      .replace(`"parentId":"${second}"`, `"parentId":"${first}"`)
      .replace('"text":"one"', '"text":"ode"'),
  );
  const session = await openSession(store, id);
  expect(session.warnings).toEqual([ALTERED(4)]);
  expect(await said(session)).toEqual(['ode', 'two', 're: two']);
  expect(session.warnings).toEqual([ALTERED(2), ALTERED(4)]);
});

test('a repair accepts a changed line as it stands, and so does a fork', async () => {
  const { store, id } = await written((journal) =>
    journal.replace('"text":"one"', '"text":"ode"').replace('Hedge', 'Wedge'),
  );
  await store.using(id, async (session) => store.close(await fork(store, session)));
  expect((await checkSessions(store, true)).damaged).toMatchObject([
    { id, title: 'Wedge', problems: [ALTERED(2), ALTERED(6)], repaired: true },
  ]);
  expect(await checkSessions(store, false)).toMatchObject({ checked: 2, damaged: [] });
});

test('lines with and without a checksum mix', async () => {
  const { store, id } = await written((journal) => journal.replace(/,"sum":"\w+"/g, ''));
  await store.using(id, (session) => ask(session, 'three'));
  expect((await checkSessions(store, false)).damaged).toEqual([]);
  expect(await anotherWindow(store).using(id, said)).toHaveLength(6);
});

test('a container has none, so that other programs can edit it', async () => {
  const { store, id } = await written();
  expect(readFileSync(await store.using(id, exported), 'utf8')).not.toContain('"sum"');
});
