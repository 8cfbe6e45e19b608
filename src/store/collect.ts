import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '../tree/errors';
import { TEMPORARY_SUFFIX } from './durable';
import type { Home } from './home';
import { Journal } from './journal';

/** A blob is written before the entry that names it, and another process may be between the two. */
const GRACE_MS = 24 * 60 * 60 * 1000;

/** Every blob that these bytes may name. Matching the text also covers entries of unknown types. */
export const hashesIn = (bytes: Buffer): string[] =>
  bytes.toString('latin1').match(/(?<=")[0-9a-f]{64}(?=")/g) ?? [];

/**
 * Removes old blobs that no journal names, and old temporary files. Returns how many, or undefined when
 * a journal cannot be read whole, since it may name any of them.
 */
export async function collectGarbage(home: Home): Promise<number | undefined> {
  const unused = new Set(await oldFiles(home.blobs));
  for (const id of unused.size > 0 ? await home.sessionIds() : []) {
    const named = await blobsNamedBy(home, id).catch(() => undefined);
    if (!named) return undefined;
    for (const hash of named) unused.delete(hash);
  }

  const abandoned = (await oldFiles(home.sessions)).filter((name) => name.endsWith(TEMPORARY_SUFFIX));
  // Asking again spares a blob that was put to use while the journals were read.
  const blobs = (await oldFiles(home.blobs)).filter((name) => unused.has(name));
  const paths = [
    ...blobs.map((name) => join(home.blobs, name)),
    ...abandoned.map((name) => join(home.sessions, name)),
  ];
  for (const path of paths) await rm(path, { force: true });
  return paths.length;
}

async function blobsNamedBy(home: Home, id: string): Promise<string[] | undefined> {
  const journal = await Journal.open(id, home.journal(id));
  try {
    await journal.verify();
    if (!journal.index.header || journal.index.hasLostLines) return undefined;
    const hashes: string[] = [];
    for await (const lines of journal.lines([...journal.tree.log.keys()])) {
      hashes.push(...lines.flatMap(({ bytes }) => hashesIn(bytes)));
    }
    return hashes;
  } finally {
    await journal.close();
  }
}

async function oldFiles(folder: string): Promise<string[]> {
  const old: string[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = await stat(join(folder, name)).catch(ifMissing);
    if (file && Date.now() - file.mtimeMs > GRACE_MS) old.push(name);
  }
  return old;
}
