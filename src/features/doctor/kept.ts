// Checking a session's kept files. They are mended by copying them again, while the agent still has its own.
import { createReadStream } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Surroundings } from '../../formats/reader';
import { listEverySession } from '../../ingest/found/every-session';
import type { SessionStore } from '../../sessions/session-store';
import { writeWhole } from '../../store/durable';
import { lockFile } from '../../store/file-lock';
import { damageIn } from '../../store/packed';
import { ifMissing } from '../../tree/errors';
import { pathWithin } from '../../workspace/paths';
import { type Finding, UNCHANGED } from './finding';

const ONLY_COPY =
  'The agent no longer has its own, so a repair cannot mend this. It opens with all that can be saved.';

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
  const isRepairable = source !== undefined && pathWithin(path, source.path) === undefined;
  const problems = [...damaged].map(([name, problem]) => `${name}: ${problem}`);
  const finding = { id, title, path, problems, isRepairable, ...UNCHANGED };
  if (!isRepairable) return { ...finding, action: ONLY_COPY };
  if (!repair) return { ...finding, action: 'A repair copies it again from the agent’s own file.' };

  const lock = await lockFile(home.syncLock);
  if (!lock) return { ...finding, action: 'Not repaired: a sync is under way. Try again.' };
  try {
    const copies = [...damaged.keys()].map((name) => join(path, name));
    for (const copy of copies) await writeWhole(home.damaged(id, 'original'), createReadStream(copy));
    const { copyAgain } = await import('../../ingest/found/kept');
    await copyAgain(home, source, copies);
  } finally {
    await lock.close();
  }
  const repaired = (await damagedFilesIn(path)).size === 0;
  return { ...finding, repaired, action: repaired ? 'Copied again from the agent’s own file.' : ONLY_COPY };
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
