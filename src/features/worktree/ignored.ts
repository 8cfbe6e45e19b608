// A worktree's ignored files that are not merged. Most are logs and build output, which should not hold up Finish as
// conflicts. But one may be the only copy of a key, so they are saved.
import { cp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { ensureFolder } from '../../store/durable';
import type { FileChange } from '../../tree/entries';
import { DiskReader } from '../../workspace/disk-reader';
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
  { top, changes, ignoredFolders, beganAt }: Work,
  files: FileChange[],
): Promise<IgnoredFiles> {
  // A session may finish one worktree after another.
  const place = join(engine.store.home.unmerged(session.id), String(Date.now()));
  const ignored: IgnoredFiles = { saved: [], place, removed: [] };
  const [disk, merged] = [new DiskReader(top), new Set(changes.map(({ path }) => path))];
  for (const name of [...files.map(({ path }) => path), ...ignoredFolders]) {
    const paths: string[] = [];
    for await (const path of filesWrittenAt(disk, name, beganAt))
      if (!merged.has(path) && paths.push(path) > MOST_SAVED) break;
    if (paths.length > MOST_SAVED) ignored.removed.push(name);
    else if (paths.length > 0) {
      ignored.saved.push(name);
      await ensureFolder(place);
      for (const path of paths) await cp(join(top, path), join(place, path), { verbatimSymlinks: true });
    }
  }
  return ignored;
}

async function* filesWrittenAt(disk: DiskReader, path: string, since: number): AsyncGenerator<string> {
  if (disk.fileStat(path) && disk.changedAt(path) > since) yield path;
  for (const name of disk.isFolder(path) ? await readdir(join(disk.root, path)).catch(() => []) : [])
    yield* filesWrittenAt(disk, `${path}/${name}`, since);
}
