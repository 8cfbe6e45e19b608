// Checking a session's kept files. They are copied again, or if the agent no longer has its own, saved in a journal.
import { createReadStream } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Surroundings } from '../../formats/reader';
import { listEverySession } from '../../ingest/found/every-session';
import type { SessionStore } from '../../sessions/session-store';
import { writeWhole } from '../../store/durable';
import { lockFile } from '../../store/file-lock';
import { damageIn } from '../../store/packed';
import { causeAt, ifMissing } from '../../tree/errors';
import { pathWithin } from '../../workspace/paths';
import { type Finding, UNCHANGED } from './finding';

const ONLY_COPY = 'The agent no longer has its own. A repair keeps all that can be saved in a journal.';
const UNREADABLE =
  'Nothing of it can be read. Put it back from a backup, or remove it with “coppice delete”.';

export async function checkKept(
  store: SessionStore,
  { id, path }: { id: string; path: string },
  repair: boolean,
  surroundings: Surroundings | undefined,
): Promise<Finding | undefined> {
  const { home } = store;
  const damaged = await damagedFilesIn(path);
  if (damaged.size === 0) return undefined;
  const { source, title = 'Kept files' } =
    (await listEverySession(store, surroundings)).find((it) => it.id === id) ?? {};
  const hasOwn = source !== undefined && pathWithin(path, source.path) === undefined;
  const problems = [...damaged].map(([name, problem]) => `${name}: ${problem}`);
  const finding = { id, title, path, problems, isRepairable: !!source || store.has(id), ...UNCHANGED };
  if (!finding.isRepairable) return { ...finding, action: UNREADABLE };
  if (!repair)
    return { ...finding, action: hasOwn ? 'A repair copies it again from the agent’s own file.' : ONLY_COPY };

  const lock = await lockFile(home.syncLock);
  if (!lock) return { ...finding, action: 'Not repaired: a sync is under way. Try again.' };
  try {
    const copies = [...damaged.keys()].map((name) => join(path, name));
    for (const copy of copies) await writeWhole(home.damaged(id, 'original'), createReadStream(copy));
    const { copyAgain, keptPathOf } = await import('../../ingest/found/kept');
    const { importFile } = await import('../../ingest/import/import');
    if (hasOwn) await copyAgain(home, source, copies);
    const left = [...(await damagedFilesIn(path)).keys()].map((name) => join(path, name));
    if (left.length === 0)
      return { ...finding, repaired: true, action: 'Copied again from the agent’s own file.' };
    if (source && !store.has(id)) await importFile(store, keptPathOf(home, source), { only: id });
    if (!store.has(id)) return { ...finding, action: UNREADABLE };
    for (const copy of left) await rm(copy);
    const action = `Its journal has all that could be saved. The original is kept in ${home.damagedBytes}.`;
    return { ...finding, repaired: true, action };
  } catch (error) {
    return { ...finding, action: `Not repaired: ${causeAt(error)}` };
  } finally {
    await lock.close();
  }
}

/** By name, what is wrong with each. */
async function damagedFilesIn(folder: string): Promise<Map<string, string>> {
  const names = (await readdir(folder, { recursive: true }).catch(ifMissing)) ?? [];
  // A sync may be in the middle of a frame, and then marks the folder.
  const isBeingWritten = names.some((name) => name.endsWith('.unfinished'));
  const damaged = new Map<string, string>();
  for (const name of names.filter((it) => it.endsWith('.jsonl'))) {
    const file = await open(join(folder, name)).catch(ifMissing);
    const problem = file && (await damageIn(file, isBeingWritten).finally(() => file.close()));
    if (problem) damaged.set(name, problem);
  }
  return damaged;
}
