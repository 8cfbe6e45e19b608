// Any session by its id: one that is stored, or one that is still only in its agent's folder.
import { existsSync } from 'node:fs';
import type { Surroundings } from '../formats/reader';
import { Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { CoppiceError } from '../tree/errors';
import { previewOf } from '../tree/text';
import type { KnownSession } from './found/every-session';
import type { ReadOptions } from './import/incoming';

export class UnknownSessionError extends CoppiceError {
  constructor(name: string) {
    super(
      name === 'last'
        ? 'This project has no session yet.'
        : `There is no session “${previewOf(name)}”. Give an id from the list of sessions.`,
    );
  }
}

/** `name` is an id, a unique prefix or `last`, and a stored session comes first. Pair it with the store's `close`. */
export async function openSession(
  store: SessionStore,
  surroundings: Surroundings,
  name: string,
  reading: ReadOptions = {},
): Promise<Session> {
  const id = store.isOpen(name) ? name : name === 'last' ? undefined : await store.findId(name);
  if (id !== undefined) return store.open(id);
  const { findSession } = await import('./found/every-session');
  const found = await findSession(store, surroundings, name);
  if (!found) throw new UnknownSessionError(name);
  return found.source ? followSession(store, found.id, found.source.path, reading) : store.open(found.id);
}

/** For work that goes through many sessions. What it learns of one stays in memory, and goes with it. */
export async function withKnownSession<T>(
  store: SessionStore,
  { id, stored, source, isKept }: KnownSession,
  work: (session: Session) => Promise<T> | T,
): Promise<T> {
  if (source && isKept && !stored) await importIfLost(store, id, source.path);
  if (stored || !source || store.has(id)) return store.using(id, async (session) => work(session));
  const { FollowedSession } = await import('./import/followed-session');
  const followed = await FollowedSession.read(store, source.path, id, { isWhole: true });
  return work(
    Object.assign(new Session(store.home, store.holderName, followed), { followedFile: source.path }),
  );
}

/** Opens a session that grows from another agent's file, and imports nothing. */
export async function followSession(
  store: SessionStore,
  id: string,
  path: string,
  reading: ReadOptions = {},
): Promise<Session> {
  const { FollowedSession } = await import('./import/followed-session');
  if (existsSync(store.home.kept) && !store.has(id)) await importIfLost(store, id, path);
  const session = await (store.has(id) || store.isOpen(id)
    ? store.open(id)
    : store.openUnsaved(await FollowedSession.read(store, path, id, reading)));
  session.followedFile = path;
  return session;
}

/** Where the store cannot be written now, what the agent has is still worth reading. */
const importIfLost = async (store: SessionStore, id: string, path: string): Promise<void> =>
  (await import('./found/lost')).importIfLost(store, id, path).catch(() => undefined);
