import { updateFiles, whileHeld } from '../../ingest/update-files';
import type { Session } from '../../sessions/session';
import { FolderActivity } from '../../workspace/snapshot/activity';
import type { Services } from '../command';
import { ownFolder } from '../host';

/** Takes in what transcripts, hooks and killed runs left of a session's files. Whatever plans or shows files does this first. */
export async function catchUpFiles({ host, store }: Services, session: Session): Promise<void> {
  const root = ownFolder(host, session);
  // Whoever holds the session is the only one who can be running in it.
  const isIdle = ['writer', 'free'].includes(session.access.type) && !session.run;
  if (root !== undefined && isIdle && (await new FolderActivity(store.home).worker(session.id))) {
    const { settleKilledRun } = await import('./settle');
    // A folder that cannot be recorded now is tried again the next time.
    await whileHeld(session, () => settleKilledRun(store.home, session, root).catch(() => undefined));
  }
  await updateFiles(store, session, { ownFolder: root });
}
