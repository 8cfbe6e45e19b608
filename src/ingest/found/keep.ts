// Keeps one of another agent's sessions, without the user's asking for that one.
import { utimes } from 'node:fs/promises';
import type { FoundSession } from '../../formats/finder';
import { stateOf } from '../../formats/source/file-state';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { BusyError, NoSessionError } from '../../tree/errors';
import { followFile } from '../import/follow';
import { importedSessionId } from '../import/ids';
import { importFile } from '../import/import';
import type { ReadOptions } from '../import/incoming';
import { noteSource, sourceNoteOf } from '../import/source-notes';
import { belongsTo } from '../join/owner';
import { updateFiles } from '../update-files';

/** `held`: the window that has it open takes in what is new. `none`: it was deleted, or has no messages. */
export type Keeping = 'added' | 'updated' | 'unchanged' | 'held' | 'none';

/** The id of the session that it goes into. */
export function keptIdOf(store: SessionStore, found: FoundSession): string {
  const ownerId = belongsTo(store, found);
  const isOwned = ownerId !== undefined && (store.has(ownerId) || store.wasDeleted(ownerId));
  return isOwned ? ownerId : importedSessionId(found.agent, found.id);
}

export async function keep(store: SessionStore, found: FoundSession, options: ReadOptions): Promise<Keeping> {
  const id = keptIdOf(store, found);
  if (store.wasDeleted(id)) return 'none';
  try {
    return await (store.has(id) ? update : add)(store, id, found, options);
  } catch (error) {
    if (error instanceof NoSessionError) return 'none';
    if (!(error instanceof BusyError)) throw error;
    const { path } = found;
    const isHandBack = id !== importedSessionId(found.agent, found.id);
    if (!(await sourceNoteOf(store.home, id, path))) await noteSource(store.home, id, { path, isHandBack });
    return 'held';
  }
}

async function add(
  store: SessionStore,
  id: string,
  found: FoundSession,
  options: ReadOptions,
): Promise<Keeping> {
  const whileOpen = (session: Session): Promise<void> => finish(store, session, found.path, found.updatedAt);
  const reports = await importFile(store, found.path, {
    ...options,
    only: id,
    unlessDeleted: true,
    whileOpen,
  });
  return reports.length > 0 ? 'added' : 'none';
}

function update(
  store: SessionStore,
  id: string,
  found: FoundSession,
  options: ReadOptions,
): Promise<Keeping> {
  return store.using(id, async (session) => {
    if (session.runs.size > 0) throw new BusyError(`Session ${id} is being answered.`);
    const before = stateOf(session.journal.path);
    await followFile(store, session, found.path, options);
    const isUnchanged = stateOf(session.journal.path)?.bytes === before?.bytes;
    await finish(
      store,
      session,
      found.path,
      Math.max(before?.updatedAt ?? 0, isUnchanged ? 0 : found.updatedAt),
    );
    return isUnchanged ? 'unchanged' : 'updated';
  });
}

async function finish(
  store: SessionStore,
  session: Session,
  transcript: string,
  usedAt: number,
): Promise<void> {
  // Now, as an agent clears its backups of files away with its transcripts.
  await updateFiles(store, session, { mayCopyDisk: true, transcript, onlyNew: true });
  // Sessions are listed by their journals' times, and being kept is not being used.
  const { path } = session.journal;
  if (stateOf(path)?.updatedAt !== usedAt) await utimes(path, new Date(), usedAt / 1000);
}
