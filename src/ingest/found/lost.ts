// An agent may cut its log short, or clear a subagent's file away, while the session goes on.
import type { SessionStore } from '../../sessions/session-store';
import { importFile, type ImportOptions, type ImportReport } from '../import/import';
import { deriveNew } from './catch-up';
import { copyWithMore } from './kept';

export const importLog = (
  store: SessionStore,
  id: string,
  path: string,
  options: ImportOptions,
): Promise<ImportReport[]> =>
  importFile(store, path, {
    ...options,
    only: id,
    unlessDeleted: true,
    whileOpen: (session) => deriveNew(store, session, path),
  });

/** Where the kept files have something that the agent's have lost, the session gets a journal with both. */
export async function importIfLost(
  store: SessionStore,
  id: string,
  log: string,
  options: ImportOptions = {},
): Promise<void> {
  const copy = store.has(id) ? undefined : await copyWithMore(store.home, id, log);
  for (const path of copy ? [copy, log] : []) await importLog(store, id, path, options);
}
