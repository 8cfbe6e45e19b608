// The commands that add sessions to the store, or take them out.
import * as z from 'zod';
import { openSession, UnknownSessionError } from '../../ingest/open';
import { collectGarbage } from '../../store/collect';
import { CoppiceError } from '../../tree/errors';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { type Services, storeCommand } from '../command';
import { StreamingError } from '../move';

const SESSION = { sessionId: z.string() };

const trash = (): Promise<typeof import('../../ingest/trash')> => import('../../ingest/trash');

async function letGoOf({ store, runs }: Services, sessionId: string): Promise<void> {
  if ([...runs.all].some((run) => run.session.id === sessionId)) throw new StreamingError();
  if (store.isOpen(sessionId)) await store.using(sessionId, (session) => session.release());
  if (store.has(sessionId) && taskFolderOf(store.home, sessionId))
    throw new CoppiceError(
      'This session still has a worktree. Finish that first, to merge or discard what is in it.',
    );
}

/** Moves a session to the trash. */
export const deleteSession = storeCommand({
  input: SESSION,
  async run({ engine }, { sessionId }) {
    const { store, host } = engine;
    await letGoOf(engine, sessionId);
    const deleted = await (await trash()).trashSession(store, host.surroundings(), sessionId);
    // The session is gone either way, and a later collection takes what this one could not.
    void collectGarbage(store.home).catch(() => undefined);
    return deleted;
  },
});

export const undeleteSession = storeCommand({
  input: SESSION,
  async run({ engine: { store, host } }, { sessionId }) {
    await (await trash()).untrashSession(store, sessionId);
    const session = await openSession(store, host.surroundings(), sessionId);
    await store.close(session);
    return { sessionId, title: session.tree.title };
  },
});

/** Of a session in the trash, or anywhere else. */
export const deleteForever = storeCommand({
  input: SESSION,
  async run({ engine }, { sessionId }) {
    const { store, host, copies } = engine;
    await letGoOf(engine, sessionId);
    const [{ trashSession, listTrash }, { erase }] = await Promise.all([
      trash(),
      import('../../ingest/erase'),
    ]);
    const trashed = (await listTrash(store.home)).find(({ id }) => id === sessionId);
    const deleted = await trashSession(store, host.surroundings(), sessionId).catch((error: unknown) => {
      if (trashed && error instanceof UnknownSessionError) return { sessionId, title: trashed.title };
      throw error;
    });
    await copies.sweep();
    return erase(store, host.surroundings(), [deleted]);
  },
});

export const emptyTrash = storeCommand({
  input: {},
  async run({ engine: { store, host } }) {
    const [{ listTrash }, { erase }] = await Promise.all([trash(), import('../../ingest/erase')]);
    const trashed = await listTrash(store.home);
    return erase(
      store,
      host.surroundings(),
      trashed.map(({ id, title }) => ({ sessionId: id, title })),
    );
  },
});

/** It can take minutes, and locks each session that it writes to. */
export const sync = storeCommand({
  input: {},
  async run({ engine: { store, host }, caller }) {
    const { syncSessions } = await import('../../ingest/found/sync');
    return syncSessions(store, host.surroundings(), caller.progress);
  },
});
