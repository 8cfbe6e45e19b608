// A task's turns that other sessions have picked or merged into the main folder, so that Finish need not.
import { relativesOf } from '../../engine/files/relatives';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { without } from '../../tree/collections';
import { FolderTimeline } from '../../tree/folder-timeline';
import { transferOf, transfersInForce } from '../../tree/transfers';
import { lineage } from '../../tree/turns';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { repositoryAround } from '../../workspace/git/layout';
import { real } from '../../workspace/paths';

export async function turnsInMainFolder(
  store: SessionStore,
  taskId: string,
  main: string,
): Promise<Set<string>> {
  const isMain = (folder: string): boolean => (repositoryAround(folder) ?? folder) === main;
  const takers = (await store.rows()).filter(
    ({ id, workspace, takenFrom }) =>
      takenFrom?.includes(taskId) && !taskFolderOf(store.home, id) && workspace && isMain(real(workspace)),
  );
  const taken = takers.map(({ id }) => store.using(id, (taker) => turnsHeldBy(store, taker, taskId)));
  return new Set((await Promise.all(taken)).flat());
}

/** Those that it took whole, and that no revert or restore has taken out of its files since. */
async function turnsHeldBy(store: SessionStore, taker: Session, taskId: string): Promise<string[]> {
  const { files } = new FolderTimeline(taker.tree, await relativesOf(store, taker));
  const takenOut = new Set(
    [...files.values()].flatMap(({ steps, heldNow }) => without(steps, heldNow)).map(({ id }) => id),
  );
  const path = [...lineage(taker.tree.leaf?.turn)];
  const held = new Set(path.filter(({ id }) => !takenOut.has(id)).map(transferOf));
  return transfersInForce(path)
    .filter((it) => held.has(it) && it.sessionId === taskId && it.kind !== 'revert' && !it.isPartial)
    .flatMap(({ turnIds }) => turnIds);
}
