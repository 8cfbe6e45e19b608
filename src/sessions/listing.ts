import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { CatalogRow } from '../store/catalog-row';
import { type Holder, holderOf } from '../store/lock';
import type { SessionStore } from './session-store';

export const DEFAULT_MAX_SESSIONS = 50;

export interface ListedSession extends CatalogRow {
  /** By hand, or by being past the limit. */
  archived: boolean;
  holder: Holder | undefined;
}

/** Whether a path names this folder, as the editor opened it or as other programs see it, without links. */
export function sameFolder(path: string | null, folder: string | null): boolean {
  if (path === null || folder === null) return path === folder;
  // `relative` knows how the platform compares paths: Windows ignores letter case.
  return relative(path, folder) === '' || (existsSync(folder) && relative(path, realpathSync(folder)) === '');
}

const keyOf = (workspace: string | null): string | undefined =>
  process.platform === 'win32' ? workspace?.toLowerCase() : (workspace ?? undefined);

/** Every session, most recently used first. Being past the limit is worked out here: nothing is written. */
export async function listSessions(store: SessionStore, maxSessions: number): Promise<ListedSession[]> {
  const rows = (await store.rows()).sort((a, b) => b.updatedAt - a.updatedAt);
  const announced = await store.home.announcedIds();
  const newer = new Map<string | undefined, number>();
  const listed: ListedSession[] = [];
  for (const row of rows) {
    const holder = announced.has(row.id) ? await holderOf(store.home, row.id) : undefined;
    const rank = newer.get(keyOf(row.workspace)) ?? 0;
    if (!row.archivedByHand) newer.set(keyOf(row.workspace), rank + 1);
    const isSpared = row.pinned || holder !== undefined || store.isOpen(row.id);
    listed.push({ ...row, holder, archived: row.archivedByHand || (rank >= maxSessions && !isSpared) });
  }
  return listed;
}
