// A journal from another store or a backup. It is taken as it opens, with its damage put right.
import { dirname } from 'node:path';
import * as z from 'zod';
import { type Blobs, StoredBlobs } from '../../store/blobs';
import { hashesIn } from '../../store/collect';
import { soundLines } from '../../store/copy';
import { Home } from '../../store/home';
import { Journal } from '../../store/journal';
import { decodeObject } from '../../store/line-codec';
import { type Link, link } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import type { Container } from './reader';

const opening = z.object({ format: z.literal('coppice') });
const anyEntry = link.loose();

export const isJournal = (document: unknown): boolean => opening.safeParse(document).success;

/** Yields once; the file stays open until the loop ends. */
export async function* readJournalFile(
  path: string,
  blobs: Blobs,
  signal?: AbortSignal,
): AsyncGenerator<Container> {
  const journal = await Journal.open('import', path).catch((error: unknown) => {
    throw new CoppiceError(`Cannot read ${path}. ${causeOf(error)}`);
  });
  // Where its attachments are, if the file still lies in a store.
  const beside = new StoredBlobs(new Home(dirname(dirname(path))));

  async function* entries(): AsyncGenerator<Link> {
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
  }

  try {
    const { header } = journal.index;
    if (!header)
      throw new CoppiceError(`${path} is a journal, but it is compressed or its header is damaged.`);
    await journal.verify();
    yield { header, entries: entries(), warnings: () => journal.warnings };
  } finally {
    await journal.close();
  }
}
