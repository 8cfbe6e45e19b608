// Deleting for ever: a trashed session goes, with all that only it held anywhere in the store.
import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { pathsIn } from '../formats/common/finding';
import type { FoundSession } from '../formats/finder';
import type { Surroundings } from '../formats/reader';
import type { SessionStore } from '../sessions/session-store';
import { StoredBlobs } from '../store/blobs';
import { hashesNamedIn, recordsIn, unnamed } from '../store/collect';
import type { Home } from '../store/home';
import { keyFor } from '../store/json-folder';
import { holderOf } from '../store/lock';
import { CoppiceError, ifMissing } from '../tree/errors';
import { TranscriptSurvey } from './found/survey';
import { factsOfTrashed } from './trash';

/** A blob that was put to use this lately may be on its way into another session's journal. */
const ON_ITS_WAY_MS = 60_000;

export interface Erased {
  sessions: { sessionId: string; title: string }[];
  /** What still has some of them: forks, and sessions that picked or merged from them. */
  holders: Erased['sessions'];
  agentFiles: string[];
  /** How many of their file contents stay, as other sessions recorded them too. */
  sharedFiles: number;
}

/** Their trashed files go last, so that after a kill the same again does the rest. */
export async function erase(
  store: SessionStore,
  surroundings: Surroundings,
  sessions: Erased['sessions'],
): Promise<Erased> {
  const { home } = store;
  const ids = new Set(sessions.map(({ sessionId }) => sessionId));
  const trashed = (await home.trashedFiles()).filter(({ id }) => ids.has(id));
  // One that was imported again still needs its records.
  const goneIds = [...ids].filter((id) => !store.has(id));
  const facts = trashed
    .filter(({ id }) => goneIds.includes(id))
    .map((it) => factsOfTrashed(it).catch(() => undefined));
  const agentSessions = (await Promise.all(facts)).flatMap((it) => it?.agentSessions ?? []);
  const found = [...(await TranscriptSurvey.of(home).sessions(surroundings)).values()];
  const isOfThem = ({ agent, id, origin }: FoundSession): boolean =>
    ids.has(origin?.sessionId ?? '') || agentSessions.some((it) => it.agent === agent && it.id === id);
  const handBacks = found.filter(({ origin }) => goneIds.includes(origin?.sessionId ?? ''));
  const keys = new Set([...goneIds, ...[...agentSessions, ...handBacks].map(({ id }) => keyFor(id))]);

  const records = await recordsIn(home);
  const own = [
    ...records.filter((path) => keys.has(basename(path).split('.')[0] ?? '')),
    ...(await Promise.all(goneIds.map((id) => home.damagedFiles(id)))).flat(),
    ...trashed.flatMap(({ agent, path }) => (agent ? [] : path)),
  ];
  const passing = records.filter((path) => ['folders', 'writes'].includes(basename(dirname(path))));
  const named = new Set((await Promise.all(own.map(hashesNamedIn))).flatMap((hashes) => [...hashes]));
  const blobs = await blobsOnlyIn(home, named, own, passing);
  for (const path of passing) {
    const passed = await hashesNamedIn(path).catch(ifMissing);
    if ([...(passed ?? [])].some((hash) => blobs.has(hash))) await rm(path, { force: true });
  }
  await new StoredBlobs(home).remove(blobs);

  const leftovers = await Promise.all(
    [home.sessions, home.indexes].map((folder) => pathsIn(folder, /\.(tmp|index)$/)),
  );
  const caches = [
    ...leftovers.flat().filter((path) => goneIds.includes(basename(path).split('.')[0] ?? '')),
    ...[...ids].map((id) => home.notes(id)),
    ...goneIds.map((id) => home.unmerged(id)),
    // A database leaves what it deletes in its free pages and its log.
    ...(ids.size > 0 ? [home.search] : []),
  ];
  await TranscriptSurvey.of(home).forget();
  for (const path of [...caches, ...own, ...trashed.map(({ path }) => path)])
    await rm(path, { force: true, recursive: true });

  const forks = (await store.rows()).filter(({ forkedFrom, takenFrom = [] }) =>
    [forkedFrom?.sessionId ?? '', ...takenFrom].some((id) => ids.has(id)),
  );
  store.changes.fire();
  return {
    sessions,
    holders: forks.map(({ id, title }) => ({ sessionId: id, title })),
    sharedFiles: [...named].filter((hash) => existsSync(home.blob(hash)) || existsSync(home.delta(hash)))
      .length,
    agentFiles: found.filter(isOfThem).map(({ path }) => path),
  };
}

/** `passing` are notes that name blobs without holding them. */
async function blobsOnlyIn(
  home: Home,
  named: Set<string>,
  files: string[],
  passing: string[],
): Promise<Set<string>> {
  const timeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const blobs = await unnamed(home, [...named], new Set([...files, ...passing]));
  if (!blobs)
    throw new CoppiceError(
      'Another session is damaged, so Coppice cannot tell which file contents it shares. This one waits in the trash. Repair with “Coppice: Check Sessions” or `coppice doctor --repair`, then delete it again.',
    );
  const isRunning = (
    await Promise.all((await home.lockedIds('holder')).map((id) => holderOf(home, id)))
  ).some((holder) => holder?.runningTurnId ?? holder?.copyTurnIds);
  const since = isRunning ? Math.max(Date.now() - ON_ITS_WAY_MS, ...files.map(timeOf)) : Infinity;
  return new Set(
    [...blobs].filter((hash) => Math.max(timeOf(home.blob(hash)), timeOf(home.delta(hash))) <= since),
  );
}
