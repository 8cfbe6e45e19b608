import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { TRASH_DAYS } from '../../../src/store/trash';
import {
  anotherWindow,
  ask,
  fork,
  newSession,
  openSession,
  said,
  scratchStore,
  storedSession,
} from '../../support/sessions';
import { claude } from '../formats/agent-records';
import { jsonLines, writeFixture } from '../formats/fixtures';
import { ageTrash } from './time';
import { untrashSession } from '../../../src/ingest/trash';

test('a deleted session leaves the list, and comes back as it was', async () => {
  const store = scratchStore();
  const id = await storedSession(store, ['one']);
  const [rows, journal] = [await store.rows(), readFileSync(store.home.journal(id))];
  await store.delete(id);
  expect([await store.rows(), store.has(id), store.wasDeleted(id)]).toEqual([[], false, true]);

  await anotherWindow(store).undelete(id);
  expect([await store.rows(), readFileSync(store.home.journal(id)), store.wasDeleted(id)]).toEqual([
    rows,
    journal,
    false,
  ]);
  expect([await store.undelete(id), await store.undelete('../other')]).toEqual([false, false]);
});

test('it stays for its days and no longer, and is known to have been deleted for good', async () => {
  const store = scratchStore();
  const id = await storedSession(store, ['one']);
  await store.delete(id);
  await ageTrash(store, TRASH_DAYS - 1);
  await anotherWindow(store).rows();
  expect(await store.home.trashedFiles()).toHaveLength(1);

  await ageTrash(store, 2);
  await anotherWindow(store).rows();
  expect([readdirSync(store.home.trash), readdirSync(store.home.locks)]).toEqual([[`${id}.deleted`], []]);
  expect(store.wasDeleted(id)).toBe(true);
  await expect(untrashSession(store, id)).rejects.toThrow(/keeps them for 30 days/);
});

test('a session that is held is not deleted', async () => {
  const store = scratchStore();
  const { id } = await newSession(store, ['one']);
  await expect(anotherWindow(store).delete(id)).rejects.toThrow(/held by the first window/);
  expect(store.has(id)).toBe(true);
});

test('a window that follows it hears of its going and its return, and can fork it meanwhile', async () => {
  const store = scratchStore();
  const id = await storedSession(store, ['one']);
  const follower = await openSession(store, id);
  const heard: boolean[] = [];
  follower.changes.subscribe(() => heard.push(follower.journal.isDeleted));
  await anotherWindow(store).delete(id);
  await follower.poll();
  await follower.poll();
  expect(await said(await fork(store, follower))).toEqual(['one', 're: one']);

  await anotherWindow(store).undelete(id);
  await follower.poll();
  expect([...new Set(heard)]).toEqual([true, false]);
  await ask(follower, 'two');
  expect(await anotherWindow(store).using(id, said)).toHaveLength(4);
});

test('only an import that the user asked for brings it back, and the copy in the trash is kept', async () => {
  const [store, file] = [scratchStore(), writeFixture(jsonLines(claude.user('a', null, 'one')))];
  const [{ id }] = await importFile(store, file);
  const stillOpen = await openSession(store, id);
  await ask(stillOpen, 'mine');
  await stillOpen.release();
  await store.delete(id);
  expect(await importFile(store, file, { unlessDeleted: true })).toEqual([]);
  expect(await importFile(store, file)).toMatchObject([{ id, turns: 1, added: 1 }]);
  expect(await store.using(id, said)).toEqual(['one']);

  await store.delete(id);
  expect(await store.home.trashedFiles()).toHaveLength(2);
});
