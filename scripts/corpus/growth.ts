// Following a file as it grows gives what one reading of the whole does.
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { takeInNew } from '../../src/ingest/import/take-in-new';
import { importFile } from '../../src/ingest/import/import';
import type { SessionStore } from '../../src/sessions/session-store';
import { CoppiceError } from '../../src/tree/errors';

/** Writes the pieces to `path` one by one. After each, a whole reading must find nothing that following missed. */
export async function growthFaults(
  store: SessionStore,
  path: string,
  pieces: Uint8Array[],
): Promise<string[]> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, '');
  let id: string | undefined;
  for (const [index, piece] of pieces.entries()) {
    await appendFile(path, piece);
    if (id === undefined) {
      id = (await importFile(store, path).catch(tooEarly))[0]?.id;
      continue;
    }
    const missed = await store.using(id, async (session) => {
      await takeInNew(store, session, path);
      const { size } = session.tree;
      await importFile(store, path);
      return session.tree.since(size).map(({ type }) => type);
    });
    if (missed.length > 0)
      return [`following it to piece ${index + 1} missed: ${missed.slice(0, 5).join(', ')}`];
  }
  return [];
}

function tooEarly(error: unknown): [] {
  if (error instanceof CoppiceError) return [];
  throw error;
}

/** Cuts bytes into about this many pieces, in the middle of lines too. */
export function piecesOf(bytes: Uint8Array, pieces: number): Uint8Array[] {
  const size = Math.ceil(bytes.length / pieces);
  return Array.from({ length: pieces }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
}
