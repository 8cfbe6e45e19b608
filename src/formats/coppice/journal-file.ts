// A journal from another store or a backup. It is taken as it opens, with its damage put right.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import * as z from 'zod';
import { type Blobs, StoredBlobs } from '../../store/blobs';
import { hashesIn } from '../../store/collect';
import { soundLines } from '../../store/copy-lines';
import { Home } from '../../store/home';
import { Journal } from '../../store/journal';
import { decodeObject } from '../../store/line-codec';
import { LostBlobs } from '../../store/lost-blobs';
import { type EntryLink, link } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import type { SourceFile } from '../reader';
import type { Container } from './reader';

const opening = z.object({ format: z.literal('coppice') });
const anyEntry = link.loose();

export const isJournal = (document: unknown): boolean => opening.safeParse(document).success;

/** Yields once; the file stays open until the loop ends. */
export async function* readJournalFile(
  file: SourceFile,
  blobs: Blobs,
  signal?: AbortSignal,
): AsyncGenerator<Container> {
  const { path, name } = file;
  // A journal is opened on trust, so this one is first held to the limits of an import.
  await finished(Readable.from(file.records()).resume());
  const journal = await Journal.open('import', path).catch((error: unknown) => {
    throw new CoppiceError(`Cannot read ${name}. ${causeOf(error)}`);
  });
  // Where its attachments are, if the file still lies in a store.
  const beside = new StoredBlobs(Home.around(path));
  let lost: string[] = [];

  async function* entries(): AsyncGenerator<EntryLink> {
    const hashes = new Set<string>();
    for await (const line of soundLines(journal)) {
      signal?.throwIfAborted();
      for (const hash of hashesIn(line)) hashes.add(hash);
      yield anyEntry.parse(decodeObject(line));
    }
    for (const hash of hashes) {
      const bytes = await beside.find(hash).catch(() => undefined);
      if (bytes) await blobs.put(bytes);
    }
    lost = await new LostBlobs(blobs).inJournal(journal);
  }

  try {
    const { header } = journal.index;
    if (!header)
      throw new CoppiceError(`${name} is a journal, but it is compressed or its header is damaged.`);
    await journal.verify();
    yield { header, entries: entries(), warnings: () => [...journal.warnings, ...lost] };
  } finally {
    await journal.close();
  }
}
