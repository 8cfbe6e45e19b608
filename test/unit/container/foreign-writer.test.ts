// Containers that something other than Coppice wrote.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { hashOf } from '../../../src/store/blobs';
import {
  entry,
  HEADER,
  lines,
  openSession,
  prompt,
  reply,
  said,
  scratchStore,
  writeJournal,
} from '../../support/sessions';
import { fileOf } from './support';

const session = { id: 'sample', time: 2, workspace: null, spawnDepth: 0 };
const [a, b] = [prompt('a', null), reply('b', 'a')];
const GOOD = { format: 'coppice-container', version: 1, session, leafId: 'b', entries: [a, b] };
const attaching = (blob: string) => ({
  ...a,
  body: { text: 'a', attachments: [{ name: 'n', mime: 'text/plain', blob }] },
});
const nested = JSON.parse(`${'['.repeat(600)}${']'.repeat(600)}`);

test.each<[string, object | string, RegExp]>([
  ['a newer version', { version: 2, entries: 'changed' }, /format version 2.*Update Coppice/],
  ['no version', { version: undefined }, /\$\.version is wrong/],
  ['a session id that is a path', { session: { ...session, id: '../../x' } }, /\$\.session\.id is wrong/],
  [
    'a source id that is a path',
    { session: { ...session, forkedFrom: { sessionId: '/x', entryId: null } } },
    /sessionId is wrong/,
  ],
  ['a negative depth', { session: { ...session, spawnDepth: -1 } }, /spawnDepth is wrong/],
  ['an entry id that is a path', { entries: [a, reply('../b', 'a')] }, /\$\.entries\.1\.id is wrong/],
  ['an entry id that is a number', { entries: [prompt('1', null)] }, /\$\.entries\.0\.id is wrong/],
  ['a repeated id', { entries: [a, b, b] }, /\$\.entries\.2 repeats the id b/],
  ['a missing parent', { entries: [a, reply('b', 'gone')] }, /\$\.entries\.1 has the parent gone/],
  ['a cycle', { entries: [prompt('a', 'b'), b] }, /\$\.entries\.0 has the parent b.*cycle/],
  ['an entry that is its own parent', { entries: [reply('b', 'b')] }, /has the parent b.*cycle/],
  ['a leaf that is missing', { leafId: 'gone' }, /\$\.leafId names gone/],
  [
    'a move to nowhere',
    { entries: [a, b, entry('move', 'm', 'b', { to: 'gone', reason: '' })] },
    /moves to gone/,
  ],
  ['a prompt without a body', { entries: [entry('prompt', 'b', null)] }, /\$\.entries\.0\.body is wrong/],
  ['a checkpoint', { entries: [a, entry('checkpoint', 'k', 'a', { replyId: 'b' })] }, /is a checkpoint/],
  ['an entry that is no object', { entries: [a, b, null] }, /\$\.entries\.2 is wrong/],
  [
    'an attachment that is a path',
    { entries: [attaching('../../catalog.json'), b] },
    /attachments\.0\.blob is wrong/,
  ],
  ['a blob named by a path', { blobs: [{ hash: '../../x', base64: '' }] }, /\$\.blobs\.0\.hash is wrong/],
  [
    'a blob that is not what its hash says',
    { blobs: [{ hash: '0'.repeat(64), base64: 'AA==' }] },
    /does not match its hash/,
  ],
  ['nesting past the limit', { entries: [a, { ...b, nested }] }, /deeper than the limit of 500/],
  ['its end cut off', JSON.stringify(GOOD).slice(0, -20), /cut short/],
])('one with %s is refused by name, and no session is made or changed', async (_, change, message) => {
  const file = fileOf(typeof change === 'string' ? change : { ...GOOD, ...change });
  const store = scratchStore();
  await expect(importFile(store, file)).rejects.toThrow(message);
  const written = readdirSync(dirname(store.home.root), { recursive: true, encoding: 'utf8' });
  expect(written.filter((path) => !/^store(.(locks(.sample\.lock)?|sessions))?$/.test(path))).toEqual([]);

  const stored = lines({ ...HEADER, ...session });
  const path = writeJournal(store, stored);
  await expect(importFile(store, file)).rejects.toThrow(message);
  expect(readFileSync(path, 'utf8')).toBe(stored);
});

test('previews may be left out, and are never taken on trust', async () => {
  const store = scratchStore();
  const entries = [
    entry('prompt', 'a', null, { body: { text: 'The\ntitle' } }),
    { ...b, preview: `\x1b${'x'.repeat(999)}` },
  ];
  expect(await importFile(store, fileOf({ ...GOOD, entries }))).toMatchObject([{ title: 'The title' }]);
  expect((await openSession(store, 'sample')).tree.leaf?.head.preview).toBe('x'.repeat(100));
});

test('the leaf need not be the last entry, and a second import adds nothing', async () => {
  const store = scratchStore();
  const file = fileOf({ ...GOOD, entries: [a, b, prompt('c', 'b')] });
  await importFile(store, file);
  const once = readFileSync(store.home.journal('sample'));
  await importFile(store, file);
  expect(readFileSync(store.home.journal('sample'))).toEqual(once);
  expect(await store.using('sample', said)).toEqual(['a', 'b']);
});

const sorted = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const LONG = 'x'.repeat(300_000);

test.each([
  ['a long prompt', { entries: [prompt('a', null, LONG), b] }],
  ['a long prompt and no blobs', { entries: [prompt('a', null, LONG), b], blobs: [] }],
  ['a large blob', { blobs: [{ hash: hashOf(Buffer.from(LONG)), base64: btoa(LONG) }] }],
])('keys may be sorted, and the file indented, with a BOM, CRLF and %s', async (_, change) => {
  const text = `\uFEFF${JSON.stringify({ ...GOOD, ...change }, sorted, 2).replaceAll('\n', '\r\n')}`;
  expect(await importFile(scratchStore(), fileOf(text))).toMatchObject([{ id: 'sample', turnsOnPath: 1 }]);
});

test('an attachment without its content is reported', async () => {
  const file = fileOf({ ...GOOD, entries: [attaching('0'.repeat(64)), b] });
  expect(await importFile(scratchStore(), file)).toMatchObject([
    { warnings: ['The file lacks the content of 1 attachment.'] },
  ]);
});

test('an id that an unrelated session has is exchanged for another, the same each time', async () => {
  const store = scratchStore();
  const stored = lines(HEADER, prompt('mine', null));
  const path = writeJournal(store, stored);
  const [{ id }] = await importFile(store, fileOf(GOOD));
  expect(await importFile(store, fileOf(GOOD))).toMatchObject([{ id, added: 0 }]);
  expect(await store.using(id, said)).toEqual(['a', 'b']);
  expect(readFileSync(path, 'utf8')).toBe(stored);
});
