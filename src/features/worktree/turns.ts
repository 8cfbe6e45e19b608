// Which of a session's changes were made in its worktree, and which before that.
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import type { FileChange } from '../../tree/entries';
import { compacted, reversed } from '../../tree/file-change';
import { FolderTimeline } from '../../tree/folder-timeline';
import { folderOfTurn } from '../../tree/session-facts';
import { pathTo } from '../../tree/turns';
import type { TaskFolder } from '../../workspace/copies/task-folder';

function ranIn({ tree, header }: Session, { root }: TaskFolder, id: string): boolean {
  const turn = tree.turn(id);
  return turn !== undefined && folderOfTurn(header, turn) === root;
}

/** By path, the entries whose changes the worktree holds. */
export function writersIn(session: Session, task: TaskFolder): Map<string, string[]> {
  const files = [...new FolderTimeline(session.tree).files.values()];
  return new Map(
    files.map(({ path, heldNow }) => [
      path,
      heldNow.map(({ id }) => id).filter((id) => ranIn(session, task, id)),
    ]),
  );
}

/** What leads from the main folder's files to the session's: turns that it has left backwards, and then its own. */
export async function changesBefore(
  store: SessionStore,
  session: Session,
  task: TaskFolder,
): Promise<FileChange[]> {
  const sourceId = session.header.forkedFrom?.sessionId ?? '';
  const sources = store.has(sourceId)
    ? await store.using(sourceId, ({ tree }) => Promise.resolve([tree]))
    : [];
  const onPath = new Set(pathTo(session.tree.leaf).map(({ id }) => id));
  return [...new FolderTimeline(session.tree, sources).files.values()].flatMap(({ path, steps }) => {
    const earlier = steps.filter(({ id }) => !ranIn(session, task, id));
    const changesOf = (isOnPath: boolean): FileChange[] =>
      compacted(
        earlier.filter(({ id }) => onPath.has(id) === isOnPath).map(({ change }) => ({ ...change, path })),
      );
    return [...changesOf(false).map(reversed).reverse(), ...changesOf(true)];
  });
}
