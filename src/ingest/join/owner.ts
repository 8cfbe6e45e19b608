import type { Mark } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { importedSessionId } from '../import/ids';
import { ownerOf } from './handovers';

/**
 * The session that handed this one of an agent's its history, or ran it. It may be gone. One that is stored
 * under its own id, as the first release stored hand-backs, stays a session of its own.
 */
export function belongsTo(
  store: SessionStore,
  { agent, id, origin }: { agent: string; id: string; origin?: Mark },
): string | undefined {
  const importedId = importedSessionId(agent, id);
  return store.has(importedId) ? undefined : (origin?.sessionId ?? ownerOf(store.home, importedId));
}
