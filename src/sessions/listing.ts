import { relative } from 'node:path';
import type { CatalogRow } from '../store/catalog';
import { type Holder, holderOf } from '../store/lock';
import type { Library } from './library';

export const DEFAULT_MAX_SESSIONS = 50;

export interface ListedSession extends CatalogRow {
  /** By hand, or by being past the limit. */
  archived: boolean;
  holder: Holder | undefined;
}

/** `relative` knows how the platform compares paths: Windows ignores letter case. */
export function sameFolder(one: string | null, other: string | null): boolean {
  return one === null || other === null ? one === other : relative(one, other) === '';
}

/** Every session, most recently used first. Being past the limit is worked out here: nothing is written. */
export async function listSessions(library: Library, maxSessions: number): Promise<ListedSession[]> {
  const rows = (await library.rows()).sort((a, b) => b.updatedAt - a.updatedAt);
  const announced = await library.home.announcedIds();
  const newer = new Map<string | null, number>();
  const listed: ListedSession[] = [];
  for (const row of rows) {
    const holder = announced.has(row.id) ? await holderOf(library.home, row.id) : undefined;
    const rank = newer.get(row.workspace) ?? 0;
    if (!row.archivedByHand) newer.set(row.workspace, rank + 1);
    const isSpared = row.pinned || holder !== undefined || library.isOpen(row.id);
    listed.push({ ...row, holder, archived: row.archivedByHand || (rank >= maxSessions && !isSpared) });
  }
  return listed;
}
