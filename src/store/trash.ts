// A deleted session waits here, so that deleting can be undone. An empty marker outlives it for good.
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { DAY_MS } from '../tree/durations';
import { ensureFolder, syncFolder, writeWhole } from './durable';
import type { Home } from './home';
import type { TrashedFile } from './home';

export const TRASH_DAYS = 30;

/** The caller holds the session's lock. */
export async function moveToTrash(home: Home, id: string): Promise<void> {
  const time = Date.now();
  await writeWhole(home.deletionMark(id), []);
  for (const { agent, path } of (await home.keptFolders()).filter((kept) => kept.id === id))
    await moveDurably(path, home.trashed(id, time, agent));
  if (existsSync(home.journal(id))) await moveDurably(home.journal(id), home.trashed(id, time));
  // The next tidying tries again.
  await rm(home.index(id), { force: true }).catch(() => undefined);
}

/** Brings back the latest copies whose places are free. Returns whether any. The caller holds the session's lock. */
export async function takeFromTrash(home: Home, id: string): Promise<boolean> {
  const copies = (await home.trashedFiles()).filter((it) => it.id === id).reverse();
  // A journal is listed whether or not it has a mark. Kept files are not.
  if (copies.some(({ agent }) => agent)) await rm(home.deletionMark(id), { force: true });
  let isBack = false;
  for (const { agent, path } of copies) {
    const place = agent ? home.keptFolder(id, agent) : home.journal(id);
    if (existsSync(place)) continue;
    await ensureFolder(dirname(place));
    await moveDurably(path, place);
    isBack = true;
  }
  return isBack;
}

/** Removes the sessions whose time is up, with the damaged bytes that were taken out of them. */
export async function expireTrash(home: Home): Promise<void> {
  const trashed = await home.trashedFiles();
  const isDue = ({ time }: TrashedFile): boolean => Date.now() - time > TRASH_DAYS * DAY_MS;
  const spared = new Set(trashed.filter((it) => !isDue(it)).map(({ id }) => id));
  for (const { id, path } of trashed.filter(isDue)) {
    const isGone = !spared.has(id) && !existsSync(home.journal(id));
    for (const file of [
      ...(isGone ? [home.notes(id), home.unmerged(id), ...(await home.damagedFiles(id))] : []),
      path,
    ])
      await rm(file, { force: true, recursive: true });
  }
}

async function moveDurably(from: string, to: string): Promise<void> {
  await rename(from, to);
  // The new name first, so that a power cut leaves the journal under one of the two.
  try {
    for (const path of [to, from]) await syncFolder(dirname(path));
  } catch (error) {
    await rename(to, from).catch(() => undefined);
    throw error;
  }
}
