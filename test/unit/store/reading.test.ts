import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { previewOf, storedPreview } from '../../../src/tree/text';
import { checkSessions } from '../../../src/features/doctor/doctor';
import {
  anotherWindow,
  ask,
  entry,
  fork,
  HEADER,
  lines,
  openJournal,
  openSession,
  prompt,
  reply,
  said,
  scratchStore,
  storedSession,
  writeJournal,
} from '../../support/sessions';

const [a, b] = [prompt('a', null), reply('b', 'a')];
const CLEAN = lines(HEADER, a, b);
const sortedKeys = (item: object) => Object.fromEntries(Object.entries(item).sort());

test.each(
  Object.entries({
    'a byte order mark': `\uFEFF${CLEAN}`,
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'blank lines': `\n${CLEAN.replaceAll('\n', '\n\n \t\r\n')}`,
    'no last line end': CLEAN.trimEnd(),
    'spaces after the last line': `${CLEAN}  `,
    'spaces around lines': CLEAN.replace(/^.+$/gm, '  $& '),
    'spaces after colons': CLEAN.replaceAll('":', '": '),
    'sorted keys': lines(...[HEADER, a, b].map(sortedKeys)),
  }),
)('a journal saved with %s reads, grows and forks like a clean one', async (_, file) => {
  const store = scratchStore();
  const session = await openJournal(file, store);
  expect(session.warnings).toEqual([]);
  await ask(session, 'c');
  const copy = await fork(store, session);

  for (const { id } of [session, copy]) {
    expect(await said(await openSession(anotherWindow(store), id))).toEqual(['a', 'b', 'c', 're: c']);
  }
  expect((await checkSessions(store, false)).damaged).toEqual([]);
  expect(readFileSync(store.home.journal('sample'), 'utf8').startsWith(file)).toBe(true);
});

test.each([
  'one\u2028two\u2029three\u0085four',
  'nul\0\r\n',
  '","body":{"text":"x"}}\n{',
  '🌳'.repeat(300_000),
])('any text comes back as it was written (%#)', async (text) => {
  const store = scratchStore();
  const session = await openSession(store, await storedSession(store, [text]));
  expect(await said(session)).toEqual([text, `re: ${text}`]);
  expect(session.warnings).toEqual([]);
});

describe('what a later version wrote', () => {
  const later = [
    { ...HEADER, colour: 'green' },
    { mood: { calm: true, body: 1 }, ...a },
    entry('poll', 'x', 'a', { body: { choices: [1, 2] } }),
    reply('b', 'x'),
    entry('bookmark', 'y', 'b'),
  ];

  test('is passed over without a warning', async () => {
    const session = await openJournal(lines(...later));
    expect(await said(session)).toEqual(['a', 'b']);
    expect(session.warnings).toEqual([]);
  });

  test('is kept byte for byte by a fork', async () => {
    const store = scratchStore();
    const copy = await fork(store, await openJournal(lines(...later), store));
    expect(readFileSync(copy.journal.path, 'utf8')).toContain(lines(...later.slice(1)));
  });

  test('is kept byte for byte by a repair', async () => {
    const store = scratchStore();
    const path = writeJournal(store, lines(...later, 'garbled'));
    await checkSessions(store, true);
    expect(readFileSync(path, 'utf8')).toBe(lines(...later));
  });

  test('is refused and left alone when its format version is newer', async () => {
    const store = scratchStore();
    const file = `${lines({ format: 'coppice', version: 2 }, a)}{"unfinished`;
    await expect(openJournal(file, store)).rejects.toThrow(/format version 2.*Update Coppice/);
    expect((await checkSessions(store, true)).damaged).toMatchObject([{ repaired: false }]);
    expect(await store.rows()).toMatchObject([{ id: 'sample', error: expect.stringMatching(/version 2/) }]);
    expect(readFileSync(store.home.journal('sample'), 'utf8')).toBe(file);
  });
});

describe('a reader that follows a journal', () => {
  test('sees only whole entries, however the bytes arrive', async () => {
    const session = await openJournal(lines(HEADER));
    const seen = new Set<string>();
    for (const byte of Buffer.from(lines(a, reply('b', 'a', 'né'), 'garbled'))) {
      appendFileSync(session.journal.path, Buffer.of(byte));
      await session.poll();
      seen.add((await said(session)).join());
    }
    expect([...seen]).toEqual(['', 'a', 'a,né']);
    expect(session.warnings).toEqual(['Line 4: it is garbled, and is passed over.']);
  });

  test('drops an entry that its writer took back', async () => {
    const session = await openJournal(CLEAN);
    writeFileSync(session.journal.path, lines(HEADER, a, reply('c', 'a'), prompt('d', 'c')));
    await session.poll();
    expect(await said(session)).toEqual(['a', 'c', 'd']);
  });

  const replace = (path: string, content: string) => {
    writeFileSync(`${path}.new`, content);
    renameSync(`${path}.new`, path);
  };

  test('never shows half a tree while it reads a repaired file', async () => {
    const session = await openJournal(lines(HEADER, 'garbled', a, b));
    replace(session.journal.path, CLEAN);
    const leaves = new Set();
    let isDone = false;
    void session.poll().then(() => (isDone = true));
    while (!isDone) {
      leaves.add(session.tree.leafId);
      await new Promise(setImmediate);
    }
    expect([...leaves]).toEqual(['b']);
    expect(session.warnings).toEqual([]);
  });

  test('keeps what it has when the file is replaced by one that it cannot read', async () => {
    const session = await openJournal(CLEAN);
    replace(session.journal.path, lines({ format: 'coppice', version: 2 }));
    await expect(session.poll()).rejects.toThrow(/version 2/);
    expect(await said(session)).toEqual(['a', 'b']);
    await expect(ask(session, 'c')).rejects.toThrow(/version 2/);
  });
});

test('a stored preview has no ellipsis, and shows as the preview of the whole text', () => {
  const pieces = fc.array(fc.constantFrom('a', 'word ', ' ', '\n', '🌳', '\u0007'), {
    size: 'max',
    maxLength: 90,
  });
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join('');
      const stored = storedPreview(text) ?? '';
      expect(stored).not.toContain('…');
      expect(previewOf(stored)).toBe(previewOf(text));
    }),
  );
});
