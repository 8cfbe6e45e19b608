import type { FoundSession } from '../../formats/finder';
import type { Surroundings } from '../../formats/reader';
import { DEFAULT_MAX_SESSIONS, type ListedSession, listSessions } from '../../sessions/listing';
import type { SessionStore } from '../../sessions/session-store';
import type { Home } from '../../store/home';
import { paced } from '../../store/pace';
import { CoppiceError } from '../../tree/errors';
import { isInOtherWorktree } from '../../workspace/git/layout';
import { inProjectAround, type SessionFolder } from '../../workspace/projects';
import { noteHandBack, sourceNoteOf, sourceStampOf } from '../import/source-notes';
import { Owners } from '../join/owners';
import { TranscriptSurvey } from './survey';
/** A session wherever it is: in a journal, in its agent's folder, or in kept files. Its id is the same in all. */
export interface KnownSession extends SessionFolder {
  id: string;
  title: string;
  /** Missing for one that began in Coppice. */
  agent?: string;
  updatedAt: number;
  /** Its journal. */
  stored?: ListedSession;
  /** Its agent's file, or where that is gone, the kept copy. It may be ahead of the journal. */
  source?: FoundSession;
  /** The files of agents that it was handed to. */
  handBacks: FoundSession[];
  isKept: boolean;
}

export interface ListOptions {
  maxSessions?: number;
  /** See `TranscriptSurvey.sessions`. */
  waitMs?: number;
}

/** Every session on the machine, newest first, each once. With no surroundings, those that are in the store. */
export async function listEverySession(
  store: SessionStore,
  surroundings: Surroundings | undefined,
  { maxSessions = DEFAULT_MAX_SESSIONS, waitMs }: ListOptions = {},
): Promise<KnownSession[]> {
  const found = await TranscriptSurvey.of(store.home).sessions(surroundings, waitMs);
  const rows = await listSessions(store, maxSessions);
  const [owners, kept] = [
    new Owners(store, rows),
    new Set((await store.home.keptFolders()).map(({ id }) => id)),
  ];
  const known = new Map<string, KnownSession>();
  for (const stored of rows) {
    const { id, title, agent, workspace, project, updatedAt } = stored;
    known.set(id, {
      id,
      title,
      agent,
      workspace,
      project,
      updatedAt,
      stored,
      handBacks: [],
      isKept: kept.has(id),
    });
  }

  const deleted = new Set(await store.home.deletedIds());
  for await (const [id, source] of paced(found)) {
    const { agent, title, path, workspace = null, updatedAt } = source;
    const ownerId = known.has(id) ? undefined : owners.of(source);
    const session = known.get(ownerId ?? id);
    if (session?.stored) {
      if (ownerId) await noteHandBack(store.home, ownerId, path);
      if (ownerId) session.handBacks.push(source);
      else session.source = source;
      session.workspace ??= workspace;
      if (isAhead(store.home, session.id, source)) session.updatedAt = Math.max(session.updatedAt, updatedAt);
    } else if (!deleted.has(id) && !deleted.has(ownerId ?? '')) {
      known.set(id, { id, title, agent, workspace, updatedAt, source, handBacks: [], isKept: kept.has(id) });
    }
  }
  return [...known.values()].sort((a, b) => b.updatedAt - a.updatedAt);
}

/** Unless a session's journal is known to have all of this file. */
export const isAhead = (home: Home, id: string, { path }: FoundSession): boolean =>
  sourceNoteOf(home, id, path)?.reading?.stamp !== sourceStampOf(path);

/** By its id or a unique prefix of that. `last` is of the project around `surroundings`. */
export async function findSession(
  store: SessionStore,
  surroundings: Surroundings,
  name: string,
): Promise<KnownSession | undefined> {
  const sessions = name ? await listEverySession(store, surroundings) : [];
  if (name === 'last') {
    const own = sessions.filter(await inProjectAround(store.home, surroundings.workspace));
    // Another worktree has other work, and a command on its session changes the files there.
    return own.find(({ workspace }) => !isInOtherWorktree(workspace, surroundings.workspace)) ?? own[0];
  }
  const matches = sessions.filter(({ id }) => id.startsWith(name));
  if (matches.length <= 1) return matches[0];
  throw new CoppiceError(`“${name}” fits ${matches.length} sessions. Give more of the id.`);
}
