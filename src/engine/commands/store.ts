// The commands that add sessions to the store, or take them out.
import * as z from 'zod';
import type { SessionStore } from '../../sessions/session-store';
import { collectGarbage } from '../../store/collect';
import { storeCommand } from '../command';
import { StreamingError } from '../move';

const SESSION = { sessionId: z.string() };

const titleOf = async (store: SessionStore, id: string): Promise<string | undefined> =>
  (await store.rows()).find((row) => row.id === id)?.title;

/** Moves a session to the trash. */
export const deleteSession = storeCommand({
  input: SESSION,
  async run({ engine: { store, runs } }, { sessionId }) {
    if ([...runs.all].some((run) => run.session.id === sessionId)) throw new StreamingError();
    const title = await titleOf(store, sessionId);
    if (store.isOpen(sessionId)) await store.using(sessionId, (session) => session.release());
    await store.delete(sessionId);
    // The session is gone either way, and a later collection takes what this one could not.
    void collectGarbage(store.home).catch(() => undefined);
    return { sessionId, title };
  },
});

export const undeleteSession = storeCommand({
  input: SESSION,
  async run({ engine: { store } }, { sessionId }) {
    await store.undelete(sessionId);
    return { sessionId, title: await titleOf(store, sessionId) };
  },
});

/** It can take minutes, and locks each session that it writes to. */
export const sync = storeCommand({
  input: {},
  async run({ engine: { store, host }, caller }) {
    const { syncSessions } = await import('../../ingest/found/sync');
    return syncSessions(store, host.surroundings(), { ...caller.reading, script: host.syncScript });
  },
});
