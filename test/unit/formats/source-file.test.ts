import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openForeign } from '../../../src/formats/readers';
import { lastRecords, openSource, sampleOf } from '../../../src/formats/source-file';
import { LIMITS } from '../../../src/tree/limits';
import { zip, zstd } from './archives';
import { collect, jsonLines, scratchFolder, writeFixture } from './fixtures';

async function readLines(content) {
  const warnings = [];
  const file = await openSource(writeFixture(content), { onWarning: (message) => warnings.push(message) });
  return { records: await collect(file.records()), warnings };
}

const readValues = async (content, ...paths) =>
  collect((await openSource(writeFixture(content))).values(...paths));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe('JSON Lines', () => {
  test('a BOM, CRLF, blank lines and a missing last newline read like a clean file', async () => {
    expect(await readLines('\uFEFF{"a":"x\u2028y"}\r\n\r\n  \r\n{"b":2}')).toEqual({
      records: [
        { value: { a: 'x\u2028y' }, line: 1 },
        { value: { b: 2 }, line: 4 },
      ],
      warnings: [],
    });
  });

  test('garbled lines are counted, and a half-written last line waits', async () => {
    expect(await readLines('{"a":1}\nnope\n{"a"\n{"a":2}\n{"a":')).toEqual({
      records: [
        { value: { a: 1 }, line: 1 },
        { value: { a: 2 }, line: 4 },
      ],
      warnings: [
        'Line 5, the last, is unfinished and was left for later.',
        'Left out 2 lines that are not JSON in UTF-8, first at line 2.',
      ],
    });
  });

  const record = fc.record({
    type: fc.string({ unit: fc.constantFrom(...'{}"\\:,é a') }),
    more: fc.jsonValue(),
  });
  const asRead = (values) => JSON.parse(JSON.stringify(values));

  test('records that share a line are all read, with no warning', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(record, { minLength: 2, maxLength: 4 }),
        fc.constantFrom('', ' ', '\r', '\0\0'),
        fc.constantFrom('', '\n'),
        async (written, between, end) => {
          const line = written.map((value) => JSON.stringify(value)).join(between);
          const { records, warnings } = await readLines(`\uFEFF${line}${end}`);
          expect(records.map(({ value }) => value)).toEqual(asRead(written));
          expect(warnings).toEqual([]);
        },
      ),
    ));

  test('a torn record costs neither neighbour on its line, and no part of it passes for a record', () =>
    fc.assert(
      fc.asyncProperty(record, record, record, fc.nat(), async (before, torn, after, cut) => {
        const [first, whole, last] = [before, torn, after].map((value) => JSON.stringify(value));
        const half = whole.slice(0, 1 + (cut % (whole.length - 1)));
        expect(await readLines(first + half)).toEqual({
          records: [{ value: asRead(before), line: 1 }],
          warnings: [expect.stringContaining('unfinished')],
        });
        // After these, the last record could as well be a part of the torn one.
        fc.pre(!/[:,[]\s*$/.test(half));
        const { records, warnings } = await readLines(`${first}${half}${last}\n`);
        expect(records.map(({ value }) => value)).toEqual(asRead([before, after]));
        expect(warnings).toEqual([expect.stringContaining('Left out')]);
      }),
    ));

  test('a line of megabytes reads like a short one, whole or cut', async () => {
    const line = JSON.stringify({ text: 'é😀\n"'.repeat(400_000) });
    const { records, warnings } = await readLines(`\uFEFF${line}\r\n${line.slice(0, -9)}`);
    expect(records.map(({ value }) => JSON.stringify(value) === line)).toEqual([true]);
    expect(warnings).toHaveLength(1);
  });

  test('lines that span several reads keep their bytes and their numbers', async () => {
    const values = [10, 65_530, 200_000, 3, 131_072].map((length) => 'é'.repeat(length));
    const { records } = await readLines(jsonLines(...values).trimEnd());
    expect(records).toEqual(values.map((value, index) => ({ value, line: index + 1 })));
  });

  test('any records come back, plain or packed', async () => {
    const path = join(scratchFolder(), 'records');
    const property = fc.asyncProperty(
      fc.array(fc.json(), { minLength: 1 }),
      fc.boolean(),
      async (lines, packed) => {
        const text = lines.join('\n');
        const file = await openSource(writeFixture(packed ? zstd(text) : text, path));
        expect((await collect(file.records())).map(({ value }) => value)).toEqual(
          lines.map((l) => JSON.parse(l)),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('the last records leave out the line that the bound cuts', async () => {
    expect(await lastRecords(writeFixture(jsonLines({ a: 111 }, { b: 2 })), 12)).toEqual([{ b: 2 }]);
  });
});

describe('documents', () => {
  test('values come in file order, with their paths', async () => {
    expect(
      await readValues('\uFEFF{"list":[1,{"a":2}],\r\n"other":0,"id":"x"}\r\n', '$.id', '$.list.*'),
    ).toEqual([
      { value: 1, path: ['list', 0] },
      { value: { a: 2 }, path: ['list', 1] },
      { value: 'x', path: ['id'] },
    ]);
  });

  test('the shards of a zip are read in order, and its other files are not', async () => {
    const archive = zip({
      'x/conversations-10.json': '[3]',
      'users.json': '[0]',
      'x/conversations-2.json': '[1,2]',
    });
    expect((await readValues(archive, '$.*')).map(({ value }) => value)).toEqual([1, 2, 3]);
  });

  test('a sample holds the start of a document that is longer than it', async () => {
    const path = writeFixture({ id: 'x', messages: [{ text: 'y'.repeat(500_000) }], late: true });
    const { document } = await sampleOf(path, 1024);
    expect(document).toMatchObject({ id: 'x', messages: [{}] });
    expect(document).not.toHaveProperty('late');
  });

  test.each([
    ['{"a":[1,', /cut short/],
    ['{"a":[1,,2]}', /not valid JSON \(Unexpected COMMA/],
    ['{"a":NaN}', /not valid JSON \(Unexpected "N" at byte 5\)/],
    [Buffer.from('{"a":"caf\xe9 au lait"}', 'latin1'), /not UTF-8/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-16/],
    [zip({ 'photo.png': 'x' }), /holds no conversations\.json/],
    [zip({ 'conversations.json': '[]' }).subarray(0, 40), /Cannot read .*central directory/i],
    [zstd('[1, 2, 3, 4, 5, 6, 7, 8, 9]').subarray(0, 24), /Cannot read .*unexpected EOF/],
  ])('damage is named: %#', async (content, message) => {
    await expect(readValues(content, '$')).rejects.toThrow(message);
  });
});

describe('limits', () => {
  test('nesting is allowed up to the limit and refused past it', async () => {
    expect((await readLines(nested(LIMITS.nesting))).records).toHaveLength(1);
    expect(await readValues(nested(LIMITS.nesting), '$')).toHaveLength(1);
    await expect(readLines(nested(LIMITS.nesting + 1))).rejects.toThrow(/deeper than the limit of 500/);
    await expect(readValues(nested(LIMITS.nesting + 1), '$')).rejects.toThrow(/deeper than the limit of 500/);
  });

  test('an endless line is refused', async () => {
    const path = writeFixture('{"a":"');
    truncateSync(path, LIMITS.lineBytes + 1024);
    await expect(collect((await openSource(path)).records())).rejects.toThrow(
      /Line 1: It is longer than the limit of 128 MB/,
    );
  });

  test('a zstd file that states a size past the limit is refused before it is unpacked', async () => {
    const header = Buffer.from('28b52ffdc0000100000001000000010000000000', 'hex');
    await expect(readValues(header, '$')).rejects.toThrow(/Unpacked, the file is larger than the limit/);
  });

  test('a zip that would unpack past the limit is refused before it is unpacked', async () => {
    const archive = zip({ 'conversations-0.json': '[]', 'conversations-1.json': '[]' }, 3 * 2 ** 30);
    await expect(readValues(archive, '$')).rejects.toThrow(/Unpacked, the file is larger than the limit/);
  });
});

test('reading reports progress, and stops when cancelled', async () => {
  const path = writeFixture(jsonLines(...Array(8000).fill({ text: 'x'.repeat(200) })));
  const fractions = [];
  await collect((await openSource(path, { onProgress: (done) => fractions.push(done) })).records());
  expect(fractions[0]).toBeLessThan(0.5);
  expect(fractions.at(-1)).toBe(1);

  const cancel = new AbortController();
  const file = await openSource(path, { signal: cancel.signal, onProgress: () => cancel.abort() });
  await expect(collect(file.records())).rejects.toMatchObject({ name: 'AbortError' });
});

test('what is no session gets a message that says why', async () => {
  await expect(openForeign(join(scratchFolder(), 'gone'))).rejects.toThrow(/gone: no such file or folder\.$/);
  await expect(openForeign(scratchFolder())).rejects.toThrow(/is a folder/);
  await expect(openForeign(writeFixture(''))).rejects.toThrow(/is empty/);
  await expect(openForeign(writeFixture('{"a":NaN}'))).rejects.toThrow(/not a session. It is not valid JSON/);
  await expect(openForeign(writeFixture('{}\n{}'))).rejects.toThrow(/not a session. Coppice reads/);
  for (const content of [
    'Dear diary',
    '\n',
    '[]',
    'null',
    { name: 'a-package' },
    jsonLines({ level: 'info' }),
  ]) {
    await expect(openForeign(writeFixture(content))).rejects.toThrow(/is not a session/);
  }
});
