// Where changes belong now that their files, or the folders of those, may have been renamed.
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import type { MemoryBlobs } from '../../../store/blobs';
import { groupBy } from '../../../tree/collections';
import type { FileChange } from '../../../tree/entries';
import { FolderTimeline } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';
import { SnapshotContents } from '../../../workspace/snapshot/contents';
import type { Rename } from '../../../workspace/snapshot/renames';
import { relativesOf } from '../relatives';
import { followRenames } from './follow-renames';
import { withTheirFolders } from './renamed-folders';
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
  const added = firsts.flatMap(({ path, before }) => (before === null ? path : []));
  const inNewFolders = withTheirFolders(folder, [...paths], added);
  for (const [path, now] of inNewFolders) paths.set(path, now);
  await folder.read(inNewFolders.map(([, now]) => now));

  const placed = series.map((changes) => {
    // Where a step is itself that rename, the folder has it already.
    const own = new Set(changes.map(({ path }) => path));
    const placeOf = (path: string, now = paths.get(path) ?? path): string => (own.has(now) ? path : now);
    return changes.map((it) => ({ ...it, path: placeOf(it.path) }));
  });
  return { folder, timeline, renames, placed };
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
    const together = timeline.steps.get(last?.id ?? '') ?? [];
    const renames = await findRenames(
      folder.blobs,
      together.map(({ step }) => step.change),
    );
    now = [...renames].find(([, from]) => from === last?.change.path)?.[0] ?? file?.path ?? now;
  }
  return folder.stateOf(now).content === null ? path : now;
}
