import { appendFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextAt } from '../../../src/sessions/context';
import { checkSessions } from '../../../src/sessions/doctor';
import type { Library } from '../../../src/sessions/library';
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
  scratchLibrary,
  writeJournal,
} from '../../support/sessions';

const age = (path: string) => utimesSync(path, 1, 1);
const stored = ({ home }: Library) => readdirSync(home.blobs).sort();

async function oldBlob({ home }: Library, content: string) {
  const hash = await new StoredBlobs(home).put(Buffer.from(content));
  age(home.blob(hash));
  return hash;
}

test('deleting a source leaves its fork whole, and frees only what the fork does not name', async () => {
  const library = scratchLibrary();
  const source = await newSession(library);
  const [shared, own] = [await oldBlob(library, 'shared'), await oldBlob(library, 'own')];
  for (const blob of [shared, own]) {
    const body = { text: 'look', attachments: [{ name: 'a.png', mime: 'image/png', blob }] };
    await source.append({ type: 'prompt', parentId: source.tree.leafId, body });
  }
  const { id } = await fork(library, source, source.tree.turns[0].id);
  expect(await collectGarbage(library.home)).toBe(0);

  await library.close(source);
  await library.delete(source.id);
  expect(await collectGarbage(library.home)).toBe(1);
  expect(stored(library)).toEqual([shared]);
  const copy = await openSession(anotherWindow(library), id);
  expect(await contextAt(copy, copy.tree.leafId)).toEqual([
    { role: 'user', text: 'look', attachments: [{ mime: 'image/png', bytes: Buffer.from('shared') }] },
  ]);
});

test('a recent blob is spared, as is an old one that was just stored again', async () => {
  const library = scratchLibrary();
  const blobs = new StoredBlobs(library.home);
  await oldBlob(library, 'again');
  await oldBlob(library, 'unused');
  const spared = [await blobs.put(Buffer.from('again')), await blobs.put(Buffer.from('recent'))];
  await collectGarbage(library.home);
  expect(stored(library)).toEqual(spared.sort());
});

test('a blob named by an unknown entry is spared, wherever in the file its name falls', async () => {
  const library = scratchLibrary();
  const blob = await oldBlob(library, 'later');
  const journal = (padding: string) => lines(HEADER, entry('drawing', 'x', null, { padding, blob }));
  for (const before of [1, 32, 64, 65]) {
    writeJournal(library, journal('.'.repeat(2 ** 16 - before - journal('').indexOf(blob))));
    expect(await collectGarbage(library.home)).toBe(0);
  }
});

test.each([
  ['a garbled line', lines(HEADER, 'garbled')],
  ['a garbled body', lines(HEADER, entry('prompt', 'a', null, { body: 1 }))],
  ['no header', lines(entry('title', 't', null, { title: null }))],
  ['a newer version', lines({ ...HEADER, version: 2 })],
])('nothing is collected while a journal has %s', async (_, journal) => {
  const library = scratchLibrary();
  const blob = await oldBlob(library, 'perhaps named');
  writeJournal(library, journal);
  expect(await collectGarbage(library.home)).toBeUndefined();
  expect(stored(library)).toEqual([blob]);
});

test('the original of a repaired journal keeps its blobs, until the session is deleted', async () => {
  const library = scratchLibrary();
  const blob = await oldBlob(library, 'named by a lost line');
  writeJournal(library, lines(HEADER, `garbled "blob":"${blob}"`));
  writeJournal(library, lines(HEADER, 'garbled'), 'sample-2');
  expect((await checkSessions(library, true)).collected).toBe(0);

  await library.delete('sample');
  expect(await library.home.keptFiles()).toEqual([expect.stringContaining('sample-2.')]);
  expect(await collectGarbage(library.home)).toBe(1);
});

test('an abandoned temporary file is removed, but not one that is being written, nor an old journal', async () => {
  const library = scratchLibrary();
  const { sessions } = library.home;
  age(writeJournal(library, lines(HEADER)));
  for (const name of ['a.jsonl.1.tmp', 'b.jsonl.2.tmp']) writeFileSync(join(sessions, name), '');
  age(join(sessions, 'a.jsonl.1.tmp'));
  await collectGarbage(library.home);
  expect(readdirSync(sessions).sort()).toEqual(['b.jsonl.2.tmp', 'sample.jsonl']);
});

test('a damaged blob counts as missing, and storing it again mends it', async () => {
  const library = scratchLibrary();
  const blobs = new StoredBlobs(library.home);
  const hash = await oldBlob(library, 'content');
  appendFileSync(library.home.blob(hash), '!');
  expect(await blobs.find(hash)).toBeUndefined();
  await blobs.put(Buffer.from('content'));
  expect(readFileSync(library.home.blob(hash), 'utf8')).toBe('content');
});
