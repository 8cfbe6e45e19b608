// Any session by its id: one that is stored, or one that is still only in its agent's folder.
import type { Surroundings } from '../formats/reader';
import type { Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { CoppiceError } from '../tree/errors';
import { previewOf } from '../tree/text';
import type { ReadOptions } from './import/incoming';

export class UnknownSessionError extends CoppiceError {
  constructor(name: string) {
    super(`There is no session “${previewOf(name)}”. Give an id from the list of sessions.`);
  }
}

/** `name` is an id or a unique prefix, and a stored session comes first. Pair it with the store's `close`. */
export async function openSession(
  store: SessionStore,
  surroundings: Surroundings,
  name: string,
  reading: ReadOptions = {},
): Promise<Session> {
  const id = store.isOpen(name) ? name : await store.findId(name);
  if (id !== undefined) return store.open(id);
  const { findUnkept } = await import('./found/every-session');
  const found = await findUnkept(store, surroundings, name);
  if (!found) throw new UnknownSessionError(name);
  return followSession(store, found.id, found.path, reading);
}

/** Opens a session that grows from another agent's file, and imports nothing. */
export async function followSession(
  store: SessionStore,
  id: string,
  path: string,
  reading: ReadOptions = {},
): Promise<Session> {
  const { FollowedSession } = await import('./import/peek');
  const session = await (store.has(id) || store.isOpen(id)
    ? store.open(id)
    : store.openUnsaved(await FollowedSession.read(store, path, id, reading)));
  session.followedFile = path;
  return session;
}
