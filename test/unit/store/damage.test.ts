import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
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
  writeJournal,
} from '../../support/sessions';

const [a, b, c, d] = [prompt('a', null), reply('b', 'a', 'né 🌳'), prompt('c', 'b'), reply('d', 'c')];
const TEXTS = ['a', 'né 🌳', 'c', 'd'];
const WHOLE = Buffer.from(lines(HEADER, a, b, c, d));

describe('a journal cut at any byte', () => {
  const lineEnds = [...WHOLE.keys()].filter((index) => WHOLE[index] === 0x0a);

  test('opens with every whole entry, names the cut line, and is not changed by reading', async () => {
    const store = scratchStore();
    for (let size = 1; size <= WHOLE.length; size++) {
      const cut = WHOLE.subarray(0, size);
      const wholeLines = lineEnds.filter((end) => end <= size).length;
      const isClean = lineEnds.includes(size) || lineEnds.includes(size - 1);
      const session = await openJournal(cut, store);

      expect(await said(session)).toEqual(TEXTS.slice(0, Math.max(0, wholeLines - 1)));
      expect(session.warnings).toEqual(
        isClean ? [] : [`Line ${wholeLines + 1}: it is unfinished, and is passed over.`],
      );
      await store.close(session);
      expect(readFileSync(store.home.journal('sample')).equals(cut)).toBe(true);
    }
  });

  test('takes the next turn on a line of its own, and keeps the bytes that were cut off', async () => {
    const [start = 0, end = 0] = lineEnds.slice(1);
    for (const size of [start, start + 1, start + 2, WHOLE.indexOf('🌳') + 2, end - 2, end - 1, end]) {
      const store = scratchStore();
      const session = await openJournal(WHOLE.subarray(0, size), store);
      const before = await said(session);
      await ask(session, 'next');
      await store.close(session);

      const reopened = await openSession(store, 'sample');
      expect(await said(reopened)).toEqual([...before, 'next', 're: next']);
      expect(reopened.warnings).toEqual([]);
      await store.close(reopened);
      if (size <= start + 1 || size === end) continue;
      const folder = join(store.home.root, 'damaged');
      expect(readdirSync(folder).map((name) => readFileSync(join(folder, name)))).toEqual([
        WHOLE.subarray(start + 1, size),
      ]);
    }
  });

  test('says so when nothing is left', async () => {
    expect((await openJournal('')).warnings).toEqual(['Line 1: the file is empty.']);
  });
});

const json = JSON.stringify;
const NULS = '\0'.repeat(4096);

const DAMAGE: Record<string, { file: string | Buffer; texts: string[]; warnings: RegExp[] }> = {
  'a garbled line': {
    file: lines(HEADER, a, '{"type":"re#%', b, c, d),
    texts: TEXTS,
    warnings: [/^Line 3: it is garbled/],
  },
  'a line that is JSON but no entry': {
    file: lines(HEADER, a, '[1]', 'null', { type: 'prompt', id: '../x' }, b, c, d),
    texts: TEXTS,
    warnings: [/^Line 3: it is garbled/, /^Line 4: it is garbled/, /^Line 5: it is garbled/],
  },
  'a line of NULs in place of an entry': {
    file: lines(HEADER, a, NULS, c, d),
    texts: ['a', 'c', 'd'],
    warnings: [/^Line 3: it holds NUL bytes/, /^Line 4: its parent b is missing/],
  },
  'NULs before an entry': {
    file: lines(HEADER, a, NULS + json(b), c, d),
    texts: TEXTS,
    warnings: [/^Line 3: it holds NUL bytes/],
  },
  'NULs in place of a line end': {
    file: lines(HEADER, a, json(b) + NULS + json(c), d),
    texts: TEXTS,
    warnings: [/^Line 3: it holds NUL bytes/],
  },
  'NULs from inside one entry to the start of the next': {
    file: lines(HEADER, a, json(b).slice(0, -6) + NULS + json(c), d),
    texts: TEXTS,
    warnings: [/^Line 3: it holds NUL bytes/, /^Line 3: its content is garbled/],
  },
  'NULs at the end': { file: WHOLE + NULS, texts: TEXTS, warnings: [/^Line 6: it is unfinished/] },
  'a body cut short': {
    file: lines(HEADER, a, json(reply('b', 'a', 'only twenty are kept in the head')).slice(0, -9), c, d),
    texts: ['a', 'only twenty are kept', 'c', 'd'],
    warnings: [/^Line 3: its content is garbled; only its preview is left/],
  },
  'a garbled body': {
    file: lines(HEADER, a, json(b).replace('"text"', '"te'), c, d),
    texts: TEXTS,
    warnings: [/^Line 3: its content is garbled/],
  },
  'bytes that are not UTF-8': {
    file: Buffer.from(lines(HEADER, prompt('a', null, 'a long prompt about a café')), 'latin1'),
    texts: ['a long prompt about a caf\uFFFD'],
    warnings: [/^Line 2: .*not UTF-8/],
  },
  'a garbled checkpoint of an unfinished reply': {
    file: lines(HEADER, a, entry('checkpoint', 'k', 'a', { replyId: 'b', preview: 'so far', body: {} })),
    texts: ['a', 'so far'],
    warnings: [/^Line 3: its content is garbled/],
  },
  'a repeated line': {
    file: lines(HEADER, a, b, b, c, d),
    texts: TEXTS,
    warnings: [/^Line 4: entry b is a duplicate/],
  },
  'two entries with one id': {
    file: lines(HEADER, a, b, prompt('a', 'b', 'other')),
    texts: ['a', 'né 🌳', 'other'],
    warnings: [/^Line 4: the id a is a duplicate; this entry is kept as a-2/],
  },
  'a prompt with the id of a title': {
    file: lines(HEADER, a, b, entry('title', 'c', 'b', { title: 'T' }), c),
    texts: ['a', 'né 🌳', 'c'],
    warnings: [/^Line 5: the id c is a duplicate/],
  },
  'a cycle': {
    file: lines(HEADER, prompt('a', 'd'), b, c, d),
    texts: TEXTS,
    warnings: [/^Line 2: its parent d .*cycle/],
  },
  'an entry that is its own parent': {
    file: lines(HEADER, a, b, prompt('c', 'c'), d),
    texts: TEXTS,
    warnings: [/^Line 4: its parent c .*cycle/],
  },
  'a missing parent': {
    file: lines(HEADER, a, b, prompt('c', 'gone'), d),
    texts: TEXTS,
    warnings: [/^Line 4: its parent gone is missing/],
  },
  'a checkpointed reply with a missing parent': {
    file: lines(
      HEADER,
      a,
      entry('checkpoint', 'k', 'gone', { replyId: 'b', body: { text: 'n' } }),
      reply('b', 'gone'),
    ),
    texts: ['a', 'b'],
    warnings: [/^Line 3: its parent gone is missing/],
  },
  'a leaf that names no entry': {
    file: lines(HEADER, a, b, c, d, entry('move', 'm', 'd', { to: 'gone', reason: 'branch' })),
    texts: TEXTS,
    warnings: [/^Line 6: the leaf moves to gone, which is no entry; the newest entry is used/],
  },
  'a garbled header': {
    file: lines('{"format":"copp', a, b, c, d),
    texts: TEXTS,
    warnings: [/^Line 1: the header is missing or damaged/],
  },
  'NULs in place of the header': {
    file: lines(NULS + json(a), b, c, d),
    texts: TEXTS,
    warnings: [/^Line 1: the header is missing or damaged/, /^Line 1: it holds NUL bytes/],
  },
  'no header': {
    file: lines(a, b, c, d),
    texts: TEXTS,
    warnings: [/^Line 1: the header is missing or damaged/],
  },
};

describe.each(Object.entries(DAMAGE))('%s', (_, { file, texts, warnings }) => {
  const reported = warnings.map((warning) => expect.stringMatching(warning));

  test('opens with all that can be saved, and is reported by line', async () => {
    const session = await openJournal(file);
    await session.journal.verify();
    expect(session.warnings).toEqual(reported);
    expect(await said(session)).toEqual(texts);
  });

  test('forks with the same context, and no broken link', async () => {
    const store = scratchStore();
    const { id } = await fork(store, await openJournal(file, store));
    const copy = await openSession(anotherWindow(store), id);
    expect(copy.warnings).toEqual([]);
    expect(await said(copy)).toEqual(texts);
  });

  test('is repaired to what it opened as, and the original is kept', async () => {
    const store = scratchStore();
    writeJournal(store, file);
    expect((await checkSessions(store, true)).damaged).toMatchObject([
      { problems: reported, repaired: true },
    ]);

    expect((await checkSessions(store, false)).damaged).toEqual([]);
    expect(await said(await openSession(store, 'sample'))).toEqual(texts);
    const folder = join(store.home.root, 'damaged');
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name)))).toEqual([Buffer.from(file)]);
  });
});

test('overwriting any stretch loses only the entries that it touches, and a repair leaves no damage', async () => {
  const entries = [a, b, c, d];
  const starts = entries.map((item) => WHOLE.indexOf(json(item)));
  const filler = fc.oneof(
    fc.integer({ min: 1, max: 150 }).map((length) => new Uint8Array(length)),
    fc.uint8Array({ minLength: 1, maxLength: 30 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: starts[0], max: WHOLE.length - 1 }), filler, async (at, bytes) => {
      const file = Buffer.from(WHOLE);
      const end = at + Buffer.from(bytes).copy(file, at);
      const store = scratchStore();
      const session = await openJournal(file, store);
      const texts = await said(session);
      for (const [index, start] of starts.entries()) {
        // The line end before an entry counts as part of it.
        const isUntouched = end < start || at >= (starts[index + 1] ?? WHOLE.length);
        if (isUntouched)
          expect(await session.textOf(session.tree.node(entries[index].id))).toBe(TEXTS[index]);
      }
      await store.close(session);

      await checkSessions(store, true);
      expect((await checkSessions(store, false)).damaged).toEqual([]);
      expect(await store.using('sample', said)).toEqual(texts);
    }),
    { numRuns: 80 },
  );
});

test('a thousand problems are listed as a hundred', async () => {
  const session = await openJournal(lines(HEADER, ...Array(1000).fill('?'), a));
  expect(session.warnings).toHaveLength(101);
  expect(await said(session)).toEqual(['a']);
});

test('nothing is written to a journal whose header is damaged', async () => {
  const store = scratchStore();
  const file = `${lines('{"format":', a, b)}{"ty`;
  const session = await openJournal(file, store);
  await expect(ask(session, 'next')).rejects.toThrow(/header of sample is damaged.*doctor --repair/);
  expect(session.access.type).toBe('read-only');
  expect(readFileSync(store.home.journal('sample'), 'utf8')).toBe(file);
});
