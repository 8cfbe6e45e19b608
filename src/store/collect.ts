// Removing the blobs that nothing names.
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DAY_MS } from '../tree/durations';
import { ifMissing } from '../tree/errors';
import { BLOB_HASH } from '../tree/ids';
import { StoredBlobs } from './blobs';
import { TEMPORARY_SUFFIX } from './durable';
import type { Home } from './home';
import type { TrashedFile } from './home';
import { Journal } from './journal';
import { contentIn } from './packed';
import { tidy } from './tidy';

/** A blob is written before the entry that names it, and another process may be between the two. */
const GRACE_MS = DAY_MS;

const QUOTED_HASH_BYTES = 66;

/** Every blob that these bytes may name. Matching the text also covers entries of unknown types. */
export const hashesIn = (bytes: Buffer): string[] =>
  bytes.toString('latin1').match(/(?<=")[0-9a-f]{64}(?=")/g) ?? [];

export async function hashesNamedIn(path: string): Promise<Set<string>> {
  const hashes = new Set<string>();
  let window = Buffer.alloc(0);
  for await (const chunk of contentIn(path)) {
    window = Buffer.concat([window.subarray(-QUOTED_HASH_BYTES), chunk]);
    for (const hash of hashesIn(window)) hashes.add(hash);
  }
  return hashes;
}

/** Removes old blobs that nothing names, and old temporary files. Returns how many, or undefined as `unnamed` does. */
export async function collectGarbage(home: Home): Promise<number | undefined> {
  await tidy(home);
  const oldBlobs = async (): Promise<string[]> =>
    [...(await oldFiles(home.blobs)), ...(await oldFiles(home.deltas))].map((path) => basename(path));
  const unused = await unnamed(
    home,
    (await oldBlobs()).filter((name) => BLOB_HASH.test(name)),
  );
  if (!unused) return undefined;

  // Asking again spares a blob that was put to use while the journals were read.
  const blobs = new Set((await oldBlobs()).filter((name) => unused.has(name)));
  await new StoredBlobs(home).remove(blobs);
  const folders = [
    home.sessions,
    home.blobs,
    home.deltas,
    ...(await home.keptFolders()).map(({ path }) => path),
  ];
  const abandoned = (await Promise.all(folders.map(oldFiles)))
    .flat()
    .filter((it) => it.endsWith(TEMPORARY_SUFFIX));
  for (const path of abandoned) await rm(path, { force: true });
  return blobs.size + abandoned.length;
}

/**
 * Those of these blobs that no journal, trashed journal, damaged original or recording names, leaving the files in
 * `except` aside. Undefined when a journal cannot be read whole, since it may name any of them.
 */
export async function unnamed(
  home: Home,
  hashes: Iterable<string>,
  except: ReadonlySet<string> = new Set(),
): Promise<Set<string> | undefined> {
  const unused = new Set(hashes);
  if (unused.size === 0) return unused;
  const spare = async (path: string): Promise<void> => {
    for (const hash of except.has(path) ? [] : await hashesNamedIn(path)) unused.delete(hash);
  };
  try {
    const journals = (await journalsIn(home)).filter(({ path }) => !except.has(path));
    for (const { id, path } of journals) {
      const journal = await Journal.open(id, path);
      await journal.verify().finally(() => journal.close());
      if (!journal.index.header || journal.index.hasLostLines) return undefined;
    }
    // A recording moves into a journal, so it is looked at first.
    for (const path of await recordsIn(home)) await spare(path).catch(ifMissing);
    // The original of a repaired journal is of little use without its blobs.
    for (const path of [...journals.map(({ path }) => path), ...(await home.damagedFiles())])
      await spare(path);
    return unused;
  } catch {
    return undefined;
  }
}

export async function recordsIn({ records }: Home): Promise<string[]> {
  const paths: string[] = [];
  for (const folder of (await readdir(records, { withFileTypes: true }).catch(ifMissing)) ?? []) {
    const names = folder.isDirectory() ? await readdir(join(records, folder.name)).catch(ifMissing) : [];
    for (const name of names ?? []) if (name.endsWith('.json')) paths.push(join(records, folder.name, name));
  }
  return paths;
}

/** The trash is listed before and after, so that a journal on its way in or out is in the list, and fails to open. */
async function journalsIn(home: Home): Promise<{ id: string; path: string }[]> {
  const trashed = async (): Promise<TrashedFile[]> =>
    (await home.trashedFiles()).filter(({ agent }) => !agent);
  const before = await trashed();
  const stored = (await home.sessionIds()).map((id) => ({ id, path: home.journal(id) }));
  const all = [...before, ...stored, ...(await trashed())];
  return [...new Map(all.map((journal) => [journal.path, journal])).values()];
}

async function oldFiles(folder: string): Promise<string[]> {
  const old: string[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = await stat(join(folder, name)).catch(ifMissing);
    if (file && Date.now() - file.mtimeMs > GRACE_MS) old.push(join(folder, name));
  }
  return old;
}
