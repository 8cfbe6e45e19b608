// Compressed journals and deltas: smaller, with nothing lost.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shrink } from '../../../src/features/doctor/shrink';
import { StoredBlobs } from '../../../src/store/blobs';
import { anotherWindow, ask, openSession, said, scratchStore, storedSession } from '../../support/sessions';

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((all, it) => all + (it.isFile() ? it.size : 0), 0);

const LINES = Array.from({ length: 2000 }, (_, at) => `const value${at} = ${(at * 7919) % 10007};\n`);

test('a shrunk journal reads the same, and can be written to', async () => {
  const store = scratchStore();
  const id = await storedSession(store, ['one '.repeat(5000), 'two']);
  const [before, size] = [await store.using(id, said), statSync(store.home.journal(id)).size];
  await shrink(store);
  expect(statSync(store.home.journal(id)).size).toBeLessThan(size / 8);
  const reader = await openSession(anotherWindow(store), id);
  expect([await said(reader), (await store.rows())[0].turns]).toEqual([before, 2]);

  const session = await openSession(store, id);
  await session.claim();
  await ask(session, 'three');
  expect(await anotherWindow(store).using(id, said)).toEqual([...before, 'three', 're: three']);
  expect(await said(reader, reader.tree.turns[1].last.id)).toEqual(before);
});

test('versions of a large file take little room, and each outlives the removal of any others', async () => {
  const edits = fc.array(fc.record({ line: fc.nat(LINES.length - 1), isRemoved: fc.boolean() }), {
    minLength: 12,
    maxLength: 12,
  });
  const property = fc.asyncProperty(edits, async (edits) => {
    const { home } = scratchStore();
    const [blobs, lines, versions] = [new StoredBlobs(home), [...LINES], []];
    for (const [at, { line, isRemoved }] of edits.entries()) {
      lines[line] = `edit ${at}\n`;
      const text = lines.join('');
      versions.push({ text, isRemoved, hash: await blobs.put(Buffer.from(text)) });
    }
    expect(bytesIn(home.blobs)).toBeLessThan(versions[0].text.length * 5);
    await blobs.remove(new Set(versions.filter((it) => it.isRemoved).map(({ hash }) => hash)));
    for (const { text, hash, isRemoved } of versions)
      expect((await blobs.find(hash))?.toString()).toBe(isRemoved ? undefined : text);
  });
  await fc.assert(property, { numRuns: 8 });
});
