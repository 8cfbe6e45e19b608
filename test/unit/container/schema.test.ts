import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { containerJsonSchema } from '../../../src/formats/coppice/schema';
import { importFile } from '../../../src/ingest/import/import';
import { said, scratchStore, writeJournal } from '../../support/sessions';
import { journals } from './journals';
import { exported, fileOf } from './support';

const docs = (name: string) => `${import.meta.dirname}/../../../docs/${name}`;
const SCHEMA = docs('container.schema.json');
const published = () => z.fromJSONSchema(JSON.parse(readFileSync(SCHEMA, 'utf8')));

test('the published schema is current; `npm run test:unit -- schema --update` rewrites it', async () => {
  const options = { ...(await resolveConfig(SCHEMA)), parser: 'json' };
  await expect(await format(JSON.stringify(containerJsonSchema()), options)).toMatchFileSnapshot(SCHEMA);
});

test('every export fits the published schema', async () => {
  const [store, schema] = [scratchStore(), published()];
  await fc.assert(
    fc.asyncProperty(journals, async (journal) => {
      writeJournal(store, journal);
      schema.parse(JSON.parse(readFileSync(await store.using('sample', exported), 'utf8')));
    }),
    { numRuns: 20 },
  );
});

test('the example in the manual fits it and is imported, and would not fit without a body', async () => {
  const [, example = ''] =
    /```json\n(\{\s+"format": "coppice-container".*?)```/s.exec(readFileSync(docs('journal.md'), 'utf8')) ??
    [];
  expect(published().safeParse(JSON.parse(example)).success).toBe(true);
  expect(published().safeParse(JSON.parse(example.replace('"body"', '"other"'))).success).toBe(false);

  const store = scratchStore();
  const [{ id }] = await importFile(store, fileOf(example));
  expect(await store.using(id, said)).toEqual(['Name a tree.', 'Hazel.']);
});
