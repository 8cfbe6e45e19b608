import { fstatSync } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { pathsIn } from '../../formats/common/finding';
import type { SessionStore } from '../../sessions/session-store';
import { StoredBlobs } from '../../store/blobs';
import { UNREADABLE_TITLE } from '../../store/catalog';
import { collectGarbage } from '../../store/collect';
import { Journal } from '../../store/journal';
import { holderOf, SessionLock } from '../../store/lock';
import { LostBlobs } from '../../store/lost-blobs';
import { framesIn, isPacked, OPENING_BYTES, unpacked } from '../../store/packed';
import { repairJournal } from '../../store/repair';
import { causeAt, causeOf, CoppiceError, errorCode, ifMissing } from '../../tree/errors';
import { count, previewOf } from '../../tree/text';

export interface Finding {
  id: string;
  title: string;
  path: string;
  problems: string[];
  /** Some of them are in its lines. Lost blobs, and a file that cannot be read, are beyond a repair. */
  isRepairable: boolean;
  /** What was done about them. */
  action: string;
  repaired: boolean;
}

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
  onProgress?: (fraction: number) => void,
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
  for (const { id, path } of kept) {
    const problems = await problemsInKept(path);
    const action =
      'A repair cannot mend kept files. Delete that folder, and sync while the agent still has its own.';
    if (problems.length > 0)
      damaged.push({ id, title: 'Kept files', path, problems, isRepairable: false, action, repaired: false });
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

async function problemsInKept(folder: string): Promise<string[]> {
  const problems: string[] = [];
  for (const name of (await readdir(folder, { recursive: true }).catch(ifMissing)) ?? []) {
    const file = name.endsWith('.jsonl') ? await open(join(folder, name)).catch(ifMissing) : undefined;
    if (!file) continue;
    try {
      // A sync may be in the middle of a frame, and then marks the folder.
      const isBeingWritten = (await pathsIn(folder, /\.unfinished$/)).length > 0;
      const end = isPacked(file) ? (framesIn(file).at(-1)?.to ?? OPENING_BYTES) : undefined;
      if (end !== fstatSync(file.fd).size && !isBeingWritten)
        throw new CoppiceError('It is cut short or overwritten.');
      await finished(Readable.from(unpacked(file)).resume());
    } catch (error) {
      problems.push(`${name}: ${causeOf(error)}`);
    } finally {
      await file.close();
    }
  }
  return problems;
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

  const unchanged = { action: 'It opens with all that can be saved. Nothing was changed.', repaired: false };
  const isRepairable = inLines.length > 0;
  const outcome = repair && isRepairable ? await mend(store, id) : unchanged;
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
