import { rm } from 'node:fs/promises';
import type { Surroundings } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { StoredBlobs } from '../../store/blobs';
import { UNREADABLE_TITLE } from '../../store/catalog-row';
import { collectGarbage } from '../../store/collect';
import { Journal } from '../../store/journal';
import { holderOf, SessionLock } from '../../store/lock';
import { LostBlobs } from '../../store/lost-blobs';
import { repairJournal } from '../../store/repair';
import { causeAt, causeOf, errorCode } from '../../tree/errors';
import { count, previewOf } from '../../tree/text';
import { type Finding, UNCHANGED } from './finding';
import { checkKept } from './kept';

export interface Diagnosis {
  checked: number;
  damaged: Finding[];
  /** Unused blobs and abandoned temporary files that were removed. */
  collected: number;
}

/** Reads every byte of every journal, and of the blobs that they name. Only `repair` writes to one. */
export async function checkSessions(
  store: SessionStore,
  repair: boolean,
  { surroundings, onProgress }: { surroundings?: Surroundings; onProgress?: (fraction: number) => void } = {},
): Promise<Diagnosis> {
  const ids = await store.home.sessionIds();
  const damaged: Finding[] = [];
  const blobs = new LostBlobs(new StoredBlobs(store.home));
  for (const [done, id] of ids.entries()) {
    onProgress?.(done / ids.length);
    const finding = await check(store, blobs, id, repair);
    if (finding) damaged.push(finding);
  }
  const kept = await store.home.keptFolders();
  for (const folder of kept) {
    const finding = await checkKept(store, folder, repair, surroundings);
    if (finding) damaged.push(finding);
  }
  for (const cache of repair ? [store.home.catalog, store.home.indexes] : [])
    await rm(cache, { force: true, recursive: true });
  // Listing rebuilds whatever the catalog lacks.
  await store.rows(damaged.filter(({ repaired }) => !repaired).map(({ id }) => id));
  store.changes.fire();
  return {
    checked: new Set([...ids, ...kept.map(({ id }) => id)]).size,
    damaged,
    collected: repair ? ((await collectGarbage(store.home)) ?? 0) : 0,
  };
}

const LOST_CONTENT =
  'A repair cannot bring lost content back. Import the file or a backup that it came from.';

async function check(
  store: SessionStore,
  blobs: LostBlobs,
  id: string,
  repair: boolean,
): Promise<Finding | undefined> {
  const path = store.home.journal(id);
  let found: Awaited<ReturnType<typeof examine>>;
  try {
    found = await examine(store, blobs, id);
  } catch (error) {
    // Deleted since the sessions were listed.
    if (errorCode(error) === 'ENOENT') return undefined;
    const action = 'It cannot be read, and is left alone.';
    const problems = [causeOf(error)];
    return { id, title: UNREADABLE_TITLE, path, problems, isRepairable: false, action, repaired: false };
  }
  const { title, inLines, inBlobs } = found;
  if (inLines.length + inBlobs.length === 0) return undefined;

  const isRepairable = inLines.length > 0;
  const outcome = repair && isRepairable ? await mend(store, id) : UNCHANGED;
  const finding = { id, title, path, problems: [...inLines, ...inBlobs], isRepairable, ...outcome };
  return inBlobs.length > 0
    ? { ...finding, action: `${outcome.action} ${LOST_CONTENT}`, repaired: false }
    : finding;
}

async function examine(
  { home }: SessionStore,
  blobs: LostBlobs,
  id: string,
): Promise<{ title: string; inLines: string[]; inBlobs: string[] }> {
  const journal = await Journal.open(id, home.journal(id));
  try {
    await journal.verify();
    // A holder may be in the middle of that line.
    if (await holderOf(home, id)) journal.index.unfinished = 0;
    return { title: journal.tree.title, inLines: journal.warnings, inBlobs: await blobs.inJournal(journal) };
  } finally {
    await journal.close();
  }
}

async function mend(
  { home, holderName }: SessionStore,
  id: string,
): Promise<Pick<Finding, 'action' | 'repaired'>> {
  try {
    const lock = await SessionLock.acquire(home, id, holderName);
    const original = await repairJournal(home, id).finally(() => lock.release());
    return { action: `Repaired. The original is kept in ${original}.`, repaired: true };
  } catch (error) {
    return { action: `Not repaired: ${causeAt(error)}`, repaired: false };
  }
}

export function describeDiagnosis({ checked, damaged, collected }: Diagnosis): string {
  const repaired = damaged.filter((finding) => finding.repaired).length;
  return [
    ...damaged.flatMap(({ id, title, path, problems, action }) => [
      `${id} “${previewOf(title)}” (${path})`,
      ...[...problems, action].map((line) => `  ${line}`),
    ]),
    `Checked ${count(checked, 'session')}: ${damaged.length === 0 ? 'none is' : damaged.length} damaged${repaired > 0 ? `, ${repaired} repaired` : ''}.`,
    ...(collected > 0 ? [`Removed ${count(collected, 'unused file')}.`] : []),
  ].join('\n');
}
