import type { Home } from '../../../store/home';
import type { FileState } from '../../../tree/entries';
import { UNKNOWN } from '../../../tree/file-change';
import { snapshotOf } from '../../../tree/files-at';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';
import { Recorder } from '../../../workspace/snapshot/recorder';
import { type Rename, renamesBetween } from '../../../workspace/snapshot/renames';
import type { FolderNow } from './rows';

/** Finds the files that were renamed since the last snapshot, and tells the timeline. */
export async function followRenames(
  home: Home,
  timeline: FolderTimeline,
  folder: FolderNow,
  contents: SnapshotContents,
): Promise<Rename[]> {
  const { history, entry } = timeline.lastSnapshot ?? {};
  const gone = [...timeline.files.values()].filter(({ path }) => folder.stateOf(path).content === null);
  const last = gone.length > 0 && history ? snapshotOf(history, entry) : undefined;
  const missing = new Map<string, FileState>();
  for (const file of gone) {
    const listed = (entry?.time ?? 0) >= (file.last?.time ?? Infinity) ? last?.files : undefined;
    const content = listed
      ? listed.get(file.path)?.content
      : file.last
        ? file.last.content
        : file.steps[0]?.change.before;
    if (content && content !== UNKNOWN) missing.set(file.path, { content });
  }
  if (missing.size === 0) return [];

  try {
    const { snapshot } = await new Recorder(home, contents.root, contents.blobs).take();
    const then = last ?? { ...snapshot, files: new Map() };
    const renames = timeline.rename(await renamesBetween(contents, then, snapshot, missing), Date.now());
    await folder.read(renames.map(([, to]) => to));
    return renames;
  } catch {
    // In a folder that cannot be recorded, such a file counts as deleted.
    return [];
  }
}
