// Bringing a session's files up to date with what other agents left behind.
import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import type { Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { UnsavedSession } from '../sessions/unsaved';
import { keyFor } from '../store/json-folder';
import { encodeAll } from '../store/line-codec';
import type { Entry } from '../tree/entries';
import { historyOf } from '../tree/file-history';
import { lastToDerive } from './derive/frontier';
import { noteAsked, unaskedWitnesses } from './derive/witnesses';

export interface UpdateOptions {
  /** Where the session's folder is now, if it is the user's own. A file there may stand in for what a transcript lacks. */
  ownFolder?: string;
  /** The agent's file, where that is not the one that the session was imported from. */
  transcript?: string;
  /** Files that were left unknown are not tried again, which takes a reading of the whole session. */
  onlyNew?: boolean;
}

const oneAtATime = pLimit(1);
/** Open sessions whose unknown files have all been held against the disk. */
const triedWithDisk = new WeakSet<Session>();
const tidied = new WeakSet<SessionStore>();

/**
 * Appends what is new, and costs little when nothing is. A session that cannot be written now is left for
 * the next time, and one that is not imported learns it in memory.
 */
export function updateFiles(
  store: SessionStore,
  session: Session,
  options: UpdateOptions = {},
): Promise<void> {
  return oneAtATime(async () => {
    if (['held', 'read-only'].includes(session.access.type)) return;
    if (session.source instanceof UnsavedSession && session.source.lacksNative) return;
    await append(session, await derived(session, options));
    if (existsSync(store.home.records)) await joinRecords(store, session);
  });
}

async function derived(
  session: Session,
  {
    ownFolder,
    transcript = session.followedFile ?? session.header.importedFrom?.path,
    onlyNew,
  }: UpdateOptions,
): Promise<Entry[]> {
  const mayCopyDisk = ownFolder !== undefined;
  const through = await lastToDerive(session.tree);
  if (!through) return [];
  const { steps } = historyOf(session.tree);
  const isUntried = mayCopyDisk && !onlyNew && !triedWithDisk.has(session);
  const witnesses = isUntried ? await unaskedWitnesses(session, ownFolder) : undefined;
  if (isUntried) triedWithDisk.add(session);
  if (steps.has(through.id) && !witnesses) return [];

  const { deriveFiles, deriveTail } = await import('./derive/derive');
  const sources = { ownFolder, transcript };
  const fromTail = witnesses ? undefined : await deriveTail(session, through, sources);
  if (fromTail) return fromTail;
  if (mayCopyDisk) triedWithDisk.add(session);
  else triedWithDisk.delete(session);
  const entries = await deriveFiles(session, through, sources);
  if (witnesses && entries.length === 0 && session.isSaved) await noteAsked(session, witnesses);
  return entries;
}

async function joinRecords(store: SessionStore, session: Session): Promise<void> {
  const { hookEntries } = await import('./hook-records');
  for await (const entries of hookEntries(store.home, session)) await append(session, entries);
  if (!tidied.has(store)) {
    tidied.add(store);
    const { forgetOldRecords } = await import('../workspace/hook/records');
    // Nothing depends on it, and the next process tries again.
    await forgetOldRecords(store.home, () => keptRecordKeys(store)).catch(() => undefined);
  }
}

/** A kept session has no journal to take its records in. */
async function keptRecordKeys({ home }: SessionStore): Promise<Set<string>> {
  const { TranscriptSurvey } = await import('./found/survey');
  return new Set(
    [...(await TranscriptSurvey.of(home).sessions(undefined)).values()].map(({ id }) => keyFor(id)),
  );
}

async function append(session: Session, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  if (session.source instanceof UnsavedSession) {
    session.source.addAll(entries);
    return session.changes.fire();
  }
  await whileHeld(session, async () => {
    for await (const lines of encodeAll(entries)) await session.appendLines(lines);
  });
}

export async function whileHeld(session: Session, work: () => Promise<void>): Promise<void> {
  const hadLock = session.access.type === 'writer';
  const isWritable = await session.claim().then(
    () => true,
    () => false,
  );
  if (!isWritable) return;
  try {
    await work();
  } finally {
    if (!hadLock && session.runs.size === 0) await session.release();
  }
}
