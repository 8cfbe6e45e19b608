// Where changes belong now that their files, or the folders of those, may have been renamed.
import { posix } from 'node:path';
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import type { MemoryBlobs } from '../../../store/blobs';
import { groupBy } from '../../../tree/collections';
import type { FileChange } from '../../../tree/entries';
import { FolderTimeline } from '../../../tree/folder-timeline';
import { enclosing, parentOf } from '../../../tree/snapshot';
import { findRenames } from '../../../workspace/merge/renames';
import { SnapshotContents } from '../../../workspace/snapshot/contents';
import type { Rename } from '../../../workspace/snapshot/renames';
import { relativesOf } from '../relatives';
import { followRenames } from './follow-renames';
import { FolderNow } from './rows';

interface Placed {
  folder: FolderNow;
  timeline: FolderTimeline;
  /** Those that were found just now. */
  renames: Rename[];
  /** The series, with the paths of today. */
  placed: FileChange[][];
}

export async function placeSeries(
  store: SessionStore,
  session: Session,
  root: string,
  { series, blobs }: { series: FileChange[][]; blobs: MemoryBlobs },
): Promise<Placed> {
  const folder = new FolderNow(root, blobs);
  const timeline = new FolderTimeline(session.tree, await relativesOf(store, session));
  await folder.read(new Set([...timeline.files.keys(), ...series.flat().map(({ path }) => path)]));
  const renames = await followRenames(store.home, timeline, folder, new SnapshotContents(root, blobs));

  const firsts = [...groupBy(series.flat(), ({ path }) => path).values()].map(([first]) => first);
  const paths = new Map<string, string>();
  for (const { path, before } of firsts)
    if (before !== null) paths.set(path, await pathNow(timeline, folder, path));
  const newFolders = renamedFolders(folder, paths);
  for (const { path, before } of firsts) {
    const old = before === null ? enclosing(newFolders, path) : undefined;
    if (old) paths.set(path, posix.join(newFolders.get(old) ?? old, path.slice(old.length + 1)));
  }
  if (newFolders.size > 0) await folder.read(paths.values());

  const placed = series.map((changes) => {
    // Where a step is itself that rename, the folder has it already.
    const own = new Set(changes.map(({ path }) => path));
    const placeOf = (path: string, now = paths.get(path) ?? path): string => (own.has(now) ? path : now);
    return changes.map((it) => ({ ...it, path: placeOf(it.path) }));
  });
  return { folder, timeline, renames, placed };
}

/** By its old name, each folder that is gone, and whose files went to one other under their own names. */
function renamedFolders({ disk }: FolderNow, paths: Map<string, string>): Map<string, string> {
  const moves: Rename[] = [];
  for (let [from, to] of paths)
    while (from !== to && posix.basename(from) === posix.basename(to))
      moves.push([(from = parentOf(from)), (to = parentOf(to))]);
  const byOld = [...groupBy(moves, ([from]) => from)];
  return new Map(
    byOld.flatMap(([from, [first, ...rest]]) =>
      !disk.isFolder(from) && rest.every(([, to]) => to === first[1]) ? [first] : [],
    ),
  );
}

/** Where a file is now, after whatever the user or a later turn has renamed it to. */
export async function pathNow(timeline: FolderTimeline, folder: FolderNow, path: string): Promise<string> {
  const files = [...timeline.files.values()];
  const passed = new Set<string>();
  let now = path;
  while (folder.stateOf(now).content === null && !passed.has(now)) {
    passed.add(now);
    const file = timeline.files.get(now) ?? files.find((it) => it.pathAt(0) === now);
    const last = file?.heldNow.at(-1);
    const together = files.flatMap(({ steps }) => steps.filter(({ id }) => id === last?.id));
    const renames = await findRenames(
      folder.blobs,
      together.map(({ change }) => change),
    );
    now = [...renames].find(([, from]) => from === last?.change.path)?.[0] ?? file?.path ?? now;
  }
  return folder.stateOf(now).content === null ? path : now;
}
