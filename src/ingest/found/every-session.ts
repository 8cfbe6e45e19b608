import { agentName } from '../../formats/agents';
import type { FoundSession } from '../../formats/finder';
import type { Surroundings } from '../../formats/reader';
import { DEFAULT_MAX_SESSIONS, type ListedSession, listSessions } from '../../sessions/listing';
import type { SessionStore } from '../../sessions/session-store';
import { paced } from '../../store/pace';
import { CoppiceError } from '../../tree/errors';
import { importedSessionId } from '../import/ids';
import { noteHandBack } from '../import/source-notes';
import { belongsTo } from '../join/owner';
import { Survey } from './survey';

/** Its id is the same before and after it is kept. */
export interface KnownSession {
  id: string;
  title: string;
  /** Missing for one that began in Coppice. */
  agent?: string;
  agentName?: string;
  workspace: string | null;
  updatedAt: number;
  stored?: ListedSession;
  /** Its file in the agent's own folder, which may be ahead of what is stored. */
  source?: Pick<FoundSession, 'path' | 'stamp' | 'bytes'>;
}

export interface ListOptions {
  maxSessions?: number;
  /** See `Survey.sessions`. */
  waitMs?: number;
}

/** Every session on the machine, newest first, each once. With no surroundings, those that are stored. */
export async function listEverySession(
  store: SessionStore,
  surroundings: Surroundings | undefined,
  { maxSessions = DEFAULT_MAX_SESSIONS, waitMs }: ListOptions = {},
): Promise<KnownSession[]> {
  const known = new Map<string, KnownSession>();
  const found = surroundings ? await Survey.of(store.home).sessions(surroundings, waitMs) : [];
  for await (const stored of paced(await listSessions(store, maxSessions))) {
    const { id, title, agent, workspace, updatedAt } = stored;
    known.set(id, { id, title, agent, agentName: agent && agentName(agent), workspace, updatedAt, stored });
  }

  for await (const session of paced(found)) {
    const { agent, title, path, stamp, bytes, workspace = null, updatedAt } = session;
    const id = importedSessionId(agent, session.id);
    const ownerId = known.has(id) ? undefined : belongsTo(store, session);
    const kept = known.get(ownerId ?? id);
    const source = { path, stamp, bytes };
    if (kept?.stored) {
      if (ownerId) await noteHandBack(store.home, ownerId, path);
      else kept.source = source;
      kept.workspace ??= workspace;
      kept.updatedAt = Math.max(kept.updatedAt, updatedAt);
    } else if (!store.wasDeleted(id) && !(ownerId && store.wasDeleted(ownerId))) {
      known.set(id, { id, title, agent, agentName: agentName(agent), workspace, updatedAt, source });
    }
  }
  return [...known.values()].sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The session that is not stored yet and has this id, or a unique prefix of it. */
export async function findUnkept(
  store: SessionStore,
  surroundings: Surroundings,
  name: string,
): Promise<{ id: string; path: string } | undefined> {
  const matches = name
    ? (await listEverySession(store, surroundings)).filter(({ id }) => id.startsWith(name))
    : [];
  const [first] = matches;
  if (!first?.source || matches.every(({ stored }) => stored)) return undefined;
  if (matches.length > 1)
    throw new CoppiceError(`“${name}” fits ${matches.length} sessions. Give more of the id.`);
  return { id: first.id, path: first.source.path };
}
