import type { FoundSession } from '../../formats/finder';
import type { Surroundings } from '../../formats/reader';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import type { Home } from '../../store/home';
import { BusyError, causeOf } from '../../tree/errors';
import { importedSessionId } from '../import/ids';
import type { ReadOptions } from '../import/incoming';
import { noteSource, sourceNoteOf, sourceNotes } from '../import/source-notes';
import { isAhead, type KnownSession, listEverySession } from './every-session';

/** Takes into a session's journal what its agents' files have gained. Returns whether that was anything. */
export function catchUp(
  store: SessionStore,
  id: string,
  files: FoundSession[],
  options: ReadOptions,
): Promise<boolean> {
  return store.using(id, async (session) => {
    const { size } = session.tree;
    const hadLock = session.access.type === 'writer';
    try {
      if (session.runs.size > 0) throw new BusyError(`Session ${id} is being answered.`);
      const { takeInNew } = await import('../import/take-in-new');
      for (const { path } of files) {
        await takeInNew(store, session, path, options);
        await deriveNew(store, session, path);
      }
      return session.tree.size > size;
    } catch (error) {
      // Whoever holds the session takes in the files that its notes name.
      for (const { agent, id: own, path } of error instanceof BusyError ? files : [])
        if (!sourceNoteOf(store.home, id, path))
          await noteSource(store.home, id, { path, isHandBack: importedSessionId(agent, own) !== id });
      throw error;
    } finally {
      if (!hadLock && session.runs.size === 0) await session.release();
    }
  });
}

/** Now, while the disk is still much as the turns left it. */
export const deriveNew = async (store: SessionStore, session: Session, transcript: string): Promise<void> =>
  (await import('../update-files')).updateFiles(store, session, {
    ownFolder: session.header.workspace ?? undefined,
    transcript,
    onlyNew: true,
  });

export const filesAhead = (home: Home, { id, stored, source, handBacks }: KnownSession): FoundSession[] =>
  stored && !stored.error ? [source ?? [], handBacks].flat().filter((file) => isAhead(home, id, file)) : [];

/** As `listEverySession`, once each journal has what was added to it in a terminal. One that is held lags a moment. */
export async function listCaughtUp(
  store: SessionStore,
  surroundings: Surroundings | undefined,
  onProblem: (problem: string) => void,
): Promise<KnownSession[]> {
  const sessions = await listEverySession(store, surroundings);
  let hasGrown = false;
  for (const session of sessions) if (await tryCatchUp(store, session, onProblem)) hasGrown = true;
  return hasGrown ? listEverySession(store, surroundings) : sessions;
}

/** The same for one open session. The agents' folders are listed only if one has had a part in it. */
export async function catchUpWith(
  store: SessionStore,
  surroundings: Surroundings,
  { id, header, tree }: Session,
  onProblem: (problem: string) => void,
): Promise<void> {
  const hasFiles =
    header.importedFrom ?? tree.entriesOf('handover')[0] ?? (await sourceNotes(store.home, id))[0];
  const known = hasFiles && (await listEverySession(store, surroundings)).find((it) => it.id === id);
  if (known) await tryCatchUp(store, known, onProblem);
}

/** Returns whether the journal has grown. */
export async function tryCatchUp(
  store: SessionStore,
  session: KnownSession,
  onProblem: (problem: string) => void,
): Promise<boolean> {
  const files = filesAhead(store.home, session);
  try {
    return files.length > 0 && (await catchUp(store, session.id, files, {}));
  } catch (error) {
    if (!(error instanceof BusyError)) onProblem(unreadable(session.id, causeOf(error)));
    return false;
  }
}

export const unreadable = (id: string, cause: string): string =>
  `Session ${id} could not be read whole: ${cause}`;
