import { appendFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextAt } from '../../../src/engine/model-context/path';
import { checkSessions } from '../../../src/features/doctor/doctor';
import type { SessionStore } from '../../../src/sessions/session-store';
import { StoredBlobs } from '../../../src/store/blobs';
import { collectGarbage } from '../../../src/store/collect';
import {
  anotherWindow,
  entry,
  fork,
  HEADER,
  lines,
  newSession,
  openSession,
  scratchStore,
  writeJournal,
} from '../../support/sessions';
import { ageTrash } from './time';

const age = (path: string) => utimesSync(path, 1, 1);
const stored = ({ home }: SessionStore) => readdirSync(home.blobs).sort();

async function oldBlob({ home }: SessionStore, content: string) {
  const hash = await new StoredBlobs(home).put(Buffer.from(content));
  age(home.blob(hash));
  return hash;
}

test('deleting a source leaves its fork whole, and frees only what the fork does not name', async () => {
  const store = scratchStore();
  const source = await newSession(store);
  const [shared, own] = [await oldBlob(store, 'shared'), await oldBlob(store, 'own')];
  for (const blob of [shared, own]) {
    const body = { text: 'look', attachments: [{ name: 'a.png', mime: 'image/png', blob }] };
    await source.append({ type: 'prompt', parentId: source.tree.leafId, body });
  }
  const { id } = await fork(store, source, source.tree.turns[0].id);
  expect(await collectGarbage(store.home)).toBe(0);

  await store.close(source);
  await store.delete(source.id);
  expect(await collectGarbage(store.home)).toBe(0);
  await ageTrash(store);
  expect(await collectGarbage(store.home)).toBe(1);
  expect(stored(store)).toEqual([shared]);
  const copy = await openSession(anotherWindow(store), id);
  expect(await contextAt(copy, copy.tree.leafId)).toEqual([
    { role: 'user', text: 'look', attachments: [{ mime: 'image/png', bytes: Buffer.from('shared') }] },
  ]);
});

test('a recent blob is spared, as is an old one that was just stored again', async () => {
  const store = scratchStore();
  const blobs = new StoredBlobs(store.home);
  await oldBlob(store, 'again');
  await oldBlob(store, 'unused');
  const spared = [await blobs.put(Buffer.from('again')), await blobs.put(Buffer.from('recent'))];
  await collectGarbage(store.home);
  expect(stored(store)).toEqual(spared.sort());
});

test('a blob named by an unknown entry is spared, wherever in the file its name falls', async () => {
  const store = scratchStore();
  const blob = await oldBlob(store, 'later');
  const journal = (padding: string) => lines(HEADER, entry('drawing', 'x', null, { padding, blob }));
  for (const before of [1, 32, 64, 65]) {
    writeJournal(store, journal('.'.repeat(2 ** 16 - before - journal('').indexOf(blob))));
    expect(await collectGarbage(store.home)).toBe(0);
  }
});

test.each([
  ['a garbled line', lines(HEADER, 'garbled')],
  ['a garbled body', lines(HEADER, entry('prompt', 'a', null, { body: 1 }))],
  ['no header', lines(entry('title', 't', null, { title: null }))],
  ['a newer version', lines({ ...HEADER, version: 2 })],
])('nothing is collected while a journal has %s', async (_, journal) => {
  const store = scratchStore();
  const blob = await oldBlob(store, 'perhaps named');
  writeJournal(store, journal);
  expect(await collectGarbage(store.home)).toBeUndefined();
  expect(stored(store)).toEqual([blob]);
});

test('the original of a repaired journal keeps its blobs, until the session has left the trash', async () => {
  const store = scratchStore();
  const blob = await oldBlob(store, 'named by a lost line');
  writeJournal(store, lines(HEADER, `garbled "blob":"${blob}"`));
  writeJournal(store, lines(HEADER, 'garbled'), 'sample-2');
  expect((await checkSessions(store, true)).collected).toBe(0);

  await store.delete('sample');
  expect(await collectGarbage(store.home)).toBe(0);
  await ageTrash(store);
  expect(await collectGarbage(store.home)).toBe(1);
  expect(await store.home.damagedFiles()).toEqual([expect.stringContaining('sample-2.')]);
});

test('an abandoned temporary file is removed, but not one that is being written, nor an old journal', async () => {
  const store = scratchStore();
  const { sessions } = store.home;
  age(writeJournal(store, lines(HEADER)));
  for (const name of ['a.jsonl.1.tmp', 'b.jsonl.2.tmp']) writeFileSync(join(sessions, name), '');
  age(join(sessions, 'a.jsonl.1.tmp'));
  await collectGarbage(store.home);
  expect(readdirSync(sessions).sort()).toEqual(['b.jsonl.2.tmp', 'sample.jsonl']);
});

test('a damaged blob counts as missing, and storing it again mends it', async () => {
  const store = scratchStore();
  const blobs = new StoredBlobs(store.home);
  const hash = await oldBlob(store, 'content');
  appendFileSync(store.home.blob(hash), '!');
  expect(await blobs.find(hash)).toBeUndefined();
  await blobs.put(Buffer.from('content'));
  expect(readFileSync(store.home.blob(hash), 'utf8')).toBe('content');
});
