import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { exportContent } from '../../../src/engine/export/export';
import { HEADER, lines, openJournal, prompt, scratchFolder, scratchStore } from '../../support/sessions';
import { exported, fileOf } from './support';

test('an export replaces a file only when told to, and then through its link', async () => {
  const session = await openJournal(lines(HEADER));
  const file = fileOf('mine');
  const out = `${file}.link`;
  symlinkSync(file, out);
  await expect(exported(session, { out })).rejects.toThrow(/exists already/);
  expect(readFileSync(file, 'utf8')).toBe('mine');

  await exported(session, { out, overwrite: true });
  expect([lstatSync(out).isSymbolicLink(), JSON.parse(readFileSync(file, 'utf8')).format]).toEqual([
    true,
    'coppice-container',
  ]);
  await expect(exported(session, { out: scratchFolder(), overwrite: true })).rejects.toThrow(
    /not a regular file/,
  );
});

test('no export is written into the store, by any way there', async () => {
  const store = scratchStore();
  const { home } = store;
  const journal = lines(HEADER, prompt('a', null));
  const session = await openJournal(journal, store);
  const [toFile, toFolder] = [join(scratchFolder(), 'link'), join(scratchFolder(), 'link')];
  symlinkSync(session.journal.path, toFile);
  symlinkSync(home.root, toFolder, 'junction');
  const inside = [
    session.journal.path,
    toFile,
    join(toFolder, 'sessions/sample.jsonl'),
    home.journal('new'),
    home.catalog,
    join(home.blobs, 'a/b'),
  ];
  for (const out of inside) {
    for (const format of ['coppice', 'pi']) {
      await expect(exported(session, { format, out, overwrite: true }), out).rejects.toThrow(
        /belongs to Coppice's store/,
      );
    }
  }
  expect(readFileSync(session.journal.path, 'utf8')).toBe(journal);
  expect(await exported(session, { out: join(home.root, 'sessions.md') })).toBe(
    join(home.root, 'sessions.md'),
  );
});

test('an export can be had without a file', async () => {
  const format = 'coppice';
  const session = await openJournal(lines(HEADER, prompt('a', null), 'garbled'));
  const { chunks, notes } = await exportContent(session, { format, at: 'a' });
  expect(await text(Readable.from(chunks))).toBe(readFileSync(await exported(session, { format }), 'utf8'));
  expect(await notes()).toContain('Line 3: it is garbled, and is passed over.');
});
