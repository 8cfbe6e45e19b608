import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Surroundings } from '../../formats/reader';
import { stateOf } from '../../formats/source/file-state';
import type { SessionStore } from '../../sessions/session-store';
import { lockFile } from '../../store/file-lock';
import { isAltered } from '../../store/packed';
import { BusyError, causeOf, NotASessionError } from '../../tree/errors';
import { learnProject } from '../../workspace/projects';
import type { ImportOptions, ImportReport } from '../import/import';
import type { ReadOptions } from '../import/incoming';
import { Owners } from '../join/owners';
import { catchUp, filesAhead } from './catch-up';
import { type KnownSession, listEverySession } from './every-session';
import { canBeKept, hasAll, keepFiles, keepLateSideFiles, keptPathOf } from './kept';
import { importIfLost, importLog } from './lost';
import { TranscriptSurvey } from './survey';

const LOCK_RETRY_MS = 200;
/** Compressing happens off this thread, and each file waits for the disk. */
const SESSIONS_AT_ONCE = 4;

/** Counts of sessions. */
export interface SyncReport {
  added: number;
  updated: number;
  unchanged: number;
  /** Open in another process, which takes in what is new. */
  held: number;
  failed: number;
  failures: { path: string; message: string }[];
}

/** Keeps what is new in every agent's folders. It waits for another process that is doing so. */
export async function syncSessions(
  store: SessionStore,
  surroundings: Surroundings,
  options: ReadOptions = {},
): Promise<SyncReport> {
  for (;;) {
    const report = await syncUnlessBusy(store, surroundings, options);
    if (report) return report;
    await sleep(LOCK_RETRY_MS);
    options.signal?.throwIfAborted();
  }
}

/** `failed` has, by path, the stamps of files that have failed before. They are left until they change. */
export async function syncUnlessBusy(
  store: SessionStore,
  surroundings: Surroundings,
  { signal, onProgress }: ReadOptions,
  failed = new Map<string, string | undefined>(),
): Promise<SyncReport | undefined> {
  const { home } = store;
  const lock = await lockFile(home.syncLock);
  if (!lock) return undefined;
  const report: SyncReport = { added: 0, updated: 0, unchanged: 0, held: 0, failed: 0, failures: [] };
  const isKnownToFail = (path: string): boolean =>
    failed.has(path) && failed.get(path) === stateOf(path)?.stamp;
  const fail = (path: string, message: string): void => {
    if (!isKnownToFail(path)) report.failed = report.failures.push({ path, message });
    failed.set(path, stateOf(path)?.stamp);
  };
  try {
    const sessions = await listEverySession(store, surroundings);
    const owners = new Owners(
      store,
      sessions.flatMap(({ stored }) => stored ?? []),
    );
    for (const [path, message] of TranscriptSurvey.of(home).failures) fail(path, message);
    for (const folder of new Set(sessions.map(({ workspace }) => workspace)))
      await learnProject(home, folder);
    let done = 0;
    const keepOne = async (session: KnownSession): Promise<void> => {
      const path = (session.source ?? session.handBacks[0])?.path;
      try {
        if (path && !signal?.aborted && !isKnownToFail(path))
          report[await keep(store, session, { signal, owners })]++;
      } catch (error) {
        if (error instanceof BusyError) report.held++;
        else if (path && !(error instanceof NotASessionError) && !signal?.aborted) fail(path, causeOf(error));
      }
      onProgress?.(++done / sessions.length);
    };
    await pMap(sessions, keepOne, { concurrency: SESSIONS_AT_ONCE });
    signal?.throwIfAborted();
    if (report.added + report.updated > 0) store.changes.fire();
    return report;
  } finally {
    await lock.close();
  }
}

/** A log is kept as it is. What an agent rewrites becomes a journal, which also holds what the agent has dropped. */
export async function keep(
  store: SessionStore,
  session: KnownSession,
  options: ImportOptions,
): Promise<'added' | 'updated' | 'unchanged'> {
  const { id, stored, source, isKept } = session;
  const importing = (path: string): Promise<ImportReport[]> => importLog(store, id, path, options);
  const isLog = source && canBeKept(source) && (isKept || !stored);
  let isCopied = isLog && !hasAll(keptPathOf(store.home, source), source);
  if (isLog && isCopied)
    await keepFiles(store.home, source, async (copy) => {
      if (!stored || !(await isAltered(copy))) await importing(copy);
      await importing(source.path);
    });
  else if (isLog) isCopied = await keepLateSideFiles(store.home, source);
  if (isLog && isKept && isCopied) await importIfLost(store, id, source.path, options);
  if (source && !isLog && !stored && (await importing(source.path)).length === 0)
    throw new NotASessionError(`${source.path} holds no conversation.`);

  const ahead = filesAhead(store.home, session);
  const hasGrown = ahead.length > 0 && (await catchUp(store, id, ahead, options));
  return !stored && !isKept ? 'added' : isCopied || hasGrown ? 'updated' : 'unchanged';
}
