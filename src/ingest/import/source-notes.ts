// The files of other agents that each session grows from, and how much of each it has. A cache: a sync finds
// them all again. No path here comes from a journal, which anyone may write.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { stateOf } from '../../formats/source/file-state';
import { ensureFolder, PRIVATE_FILE } from '../../store/durable';
import type { Home } from '../../store/home';
import { parseJson } from '../../tree/json';
import { bookmark } from './bookmark';
import { READERS_EDITION } from './edition';

const reading = z.object({
  edition: z.literal(READERS_EDITION),
  /** That of the file when the session last had all of it. */
  stamp: z.string(),
  warnings: z.array(z.string()),
  bookmark: bookmark.optional(),
});
const sourceNote = z.object({
  path: z.string(),
  isHandBack: z.boolean(),
  reading: reading.optional().catch(undefined),
});
export type SourceNote = z.infer<typeof sourceNote>;

const notePath = (home: Home, id: string, path: string): string =>
  join(home.notes(id), createHash('sha256').update(path).digest('hex').slice(0, 16));

export const sourceStampOf = (path: string): string | undefined => stateOf(path)?.stamp;

/** Never rejects: without the note, the work that it spares is only done again. */
export async function writeNote(path: string, text: string): Promise<void> {
  await ensureFolder(dirname(path))
    .then(() => writeFile(path, text, { mode: PRIVATE_FILE }))
    .catch(() => undefined);
}

export const noteSource = (home: Home, id: string, note: SourceNote): Promise<void> =>
  writeNote(notePath(home, id, note.path), JSON.stringify(note));

/** Has whoever opens the session take in what is new in a hand-back's file. */
export async function noteHandBack(home: Home, id: string, path: string): Promise<void> {
  if (!sourceNoteOf(home, id, path)) await noteSource(home, id, { path, isHandBack: true });
}

export const sourceNoteOf = (home: Home, id: string, path: string): SourceNote | undefined =>
  readNote(notePath(home, id, path));

export async function sourceNotes(home: Home, id: string): Promise<SourceNote[]> {
  const folder = home.notes(id);
  const names = await readdir(folder).catch(() => []);
  return names.flatMap((name) => (!name.includes('.') && readNote(join(folder, name))) || []);
}

/** A list of all sessions reads hundreds, each sooner than a trip through the thread pool would. */
function readNote(path: string): SourceNote | undefined {
  try {
    return sourceNote.safeParse(parseJson(readFileSync(path, 'utf8'))).data;
  } catch {
    return undefined;
  }
}
