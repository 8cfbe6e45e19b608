// A worktree's ignored files that are not merged. Most are logs and build output, which should not hold up Finish as
// conflicts. But one may be the only copy of a key, so they are saved.
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { ensureFolder } from '../../store/durable';
import type { FileChange } from '../../tree/entries';
import type { Work } from './work';

/** A folder with more new files than this was installed or built. docs/tasks.md has it for users. */
const MOST_SAVED = 200;

export interface IgnoredFiles {
  /** Files and folders, and where they now are. */
  saved: string[];
  place: string;
  /** Folders that go with the worktree. */
  removed: string[];
}

export async function saveIgnored(
  { engine, session }: SessionContext,
  { top, inIgnoredFolders }: Work,
  files: FileChange[],
): Promise<IgnoredFiles> {
  // A session may finish one worktree after another.
  const place = join(engine.store.home.unmerged(session.id), String(Date.now()));
  const ignored: IgnoredFiles = { saved: [], place, removed: [] };
  for (const [name, paths] of [...files.map(({ path }) => [path, [path]] as const), ...inIgnoredFolders]) {
    ignored[paths.length > MOST_SAVED ? 'removed' : 'saved'].push(name);
    if (paths.length > MOST_SAVED) continue;
    await ensureFolder(place);
    for (const path of paths) await cp(join(top, path), join(place, path), { verbatimSymlinks: true });
  }
  return ignored;
}
