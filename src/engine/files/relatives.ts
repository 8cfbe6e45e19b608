import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import type { SessionTree } from '../../tree/tree';
import { taskFolderOf } from '../../workspace/copies/task-folder';

/** The sessions of the same folder that forks join it to. */
export async function relativesOf(store: SessionStore, { id, header }: Session): Promise<SessionTree[]> {
  const isApart = (id: string): boolean => taskFolderOf(store.home, id) !== undefined;
  if (isApart(id)) return [];
  const rows = (await store.rows()).filter((row) => row.workspace === header.workspace && !row.error);
  const family = new Set([id]);
  for (const member of family) {
    const sourceId = rows.find((row) => row.id === member)?.forkedFrom?.sessionId;
    for (const row of rows)
      if (row.id === sourceId || row.forkedFrom?.sessionId === member) family.add(row.id);
  }
  family.delete(id);
  const treeOf = (id: string): Promise<SessionTree[]> =>
    // What one that cannot be read has changed counts as the user's, and stays.
    store.using(id, ({ tree }) => Promise.resolve([tree])).catch(() => []);
  return (await Promise.all([...family].filter((it) => !isApart(it)).map(treeOf))).flat();
}
