import { readFileSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import { listConversations } from '../../../src/ingest/import/followed-session';
import {
  ask,
  entry,
  HEADER,
  lines,
  openJournal,
  openSession,
  prompt,
  reply,
  said,
  scratchStore,
  writeJournal,
} from '../../support/sessions';
import { BLOBS, journals } from './journals';
import { everythingIn, exported, fileOf } from './support';

test.each(['a container', 'a journal'])(
  'nothing is lost through %s, and importing it again adds nothing',
  async (kind) => {
    const here = scratchStore();
    await fc.assert(
      fc.asyncProperty(journals, async (journal) => {
        const there = scratchStore();
        writeJournal(here, journal);
        await here.using('sample', async (session) => {
          for (const bytes of BLOBS) await session.blobs.put(bytes);
          const container = await exported(session);
          const file = kind === 'a container' ? container : session.journal.path;
          expect(await importFile(there, file)).toMatchObject([
            { id: 'sample', source: 'coppice', warnings: [] },
          ]);
          await importFile(there, file);
          await there.using('sample', async (copy) => {
            expect(await everythingIn(copy)).toEqual(await everythingIn(session));
            // This also covers the entries and fields that this version does not know.
            const [sent, returned] = [container, await exported(copy)].map((path) =>
              JSON.parse(readFileSync(path, 'utf8')),
            );
            expect(returned).toEqual(sent);
          });
          await importFile(here, file);
          expect(readFileSync(session.journal.path, 'utf8')).toBe(journal);
        });
      }),
      { numRuns: 30 },
    );
  },
);

describe('a session that travels between two stores', () => {
  async function travelled() {
    const [home, away] = [scratchStore(), scratchStore()];
    const checkpoint = entry('checkpoint', 'k', 'a', { replyId: 'b', body: { text: '' } });
    const original = await openJournal(lines(HEADER, prompt('a', null), checkpoint, reply('b', 'a')), home);
    await importFile(away, await exported(original));
    const copy = await openSession(away, 'sample');
    await ask(copy, 'away');
    return { home, original, file: await exported(copy) };
  }

  test('gains the turns that were added there, and follows its leaf', async () => {
    const { home, original, file } = await travelled();
    expect(await importFile(home, file)).toMatchObject([{ turns: 2, added: 1 }]);
    expect(await said(original)).toEqual(['a', 'b', 'away', 're: away']);
  });

  test('keeps both lines, and its own leaf, when it has grown here too', async () => {
    const { home, original, file } = await travelled();
    await ask(original, 'here');
    expect(await importFile(home, file)).toMatchObject([{ turns: 3, added: 1 }]);
    expect(await said(original)).toEqual(['a', 'b', 'here', 're: here']);
  });
});

describe('a damaged journal', () => {
  const damaged = lines(
    HEADER,
    prompt('a', null),
    'garbled',
    JSON.stringify(reply('b', 'gone')).slice(0, -3),
  );

  test('exports as it opens', async () => {
    const store = scratchStore();
    await importFile(store, await exported(await openJournal(damaged)));
    expect(await store.using('sample', said)).toEqual(['a', 'b']);
  });

  test('is imported as it opens, with its problems told, and is not changed', async () => {
    const [store, file] = [scratchStore(), fileOf(damaged)];
    const { mtimeMs } = statSync(file);
    expect(await listConversations(file, {})).toBeUndefined();
    const [{ warnings }] = await importFile(store, file);
    expect(warnings.map((warning) => warning.slice(0, 6))).toEqual(['Line 3', 'Line 4', 'Line 4']);
    const session = await openSession(store, 'sample');
    expect([await said(session), session.warnings, statSync(file).mtimeMs]).toEqual([
      ['a', 'b'],
      [],
      mtimeMs,
    ]);
  });
});

test.each([
  ['a newer version', lines({ ...HEADER, version: 2 }), /format version 2/],
  ['an id that is a path', lines({ ...HEADER, id: '../x' }), /header is damaged/],
  [
    'endless nesting',
    lines(HEADER, `{"type":"x","id":"x","parentId":null,"n":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
    /500/,
  ],
])('a journal with %s is refused', async (_, content, message) => {
  const store = scratchStore();
  await expect(importFile(store, fileOf(content))).rejects.toThrow(message);
  expect(await store.home.sessionIds()).toEqual([]);
});
