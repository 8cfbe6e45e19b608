import type { Home } from '../../../store/home';
import type { FileState } from '../../../tree/entries';
import { UNKNOWN } from '../../../tree/file-change';
import type { FileTimeline } from '../../../tree/file-timeline';
import { filesAt, snapshotOf } from '../../../tree/files-at';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import type { Snapshot } from '../../../tree/snapshot';
import { git } from '../../../workspace/git/run';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';
import { Recorder } from '../../../workspace/snapshot/recorder';
import { type Rename, renamesBetween } from '../../../workspace/snapshot/renames';
import { withTheirFolders } from './renamed-folders';
import type { FolderNow } from './rows';

/** Finds the files that were renamed since the last snapshot, by themselves or with their folder, and tells the timeline. */
export async function followRenames(
  home: Home,
  timeline: FolderTimeline,
  folder: FolderNow,
  contents: SnapshotContents,
): Promise<Rename[]> {
  const found = await followMissing(home, timeline, folder, contents);
  const files = [...timeline.files.values()];
  const isThere = ({ path }: FileTimeline): boolean => folder.stateOf(path).content !== null;
  const toCome = files.filter((file) => !isThere(file) && file.expected === null).map(({ path }) => path);
  const renames = files.filter(isThere).map((file): Rename => [file.pathAt(0), file.path]);
  const taken = timeline.follow(withTheirFolders(folder, renames, toCome));
  await folder.read(taken.map(([, to]) => to));
  return [...found, ...taken];
}

async function followMissing(
  home: Home,
  timeline: FolderTimeline,
  folder: FolderNow,
  contents: SnapshotContents,
): Promise<Rename[]> {
  const { history, entry } = timeline.snapshots.at(-1) ?? {};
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
    const since = Math.min(
      ...gone.filter(({ path }) => missing.has(path)).map(({ steps }) => steps.at(-1)?.time ?? Date.now()),
    );
    // A session that began with a race has only the snapshots of its copies.
    const then =
      last ??
      filesAt(timeline.tree, null).snapshot ??
      (await committedBefore(contents.root, snapshot, since));
    const renames = timeline.follow(await renamesBetween(contents, then, snapshot, missing));
    await folder.read(renames.map(([, to]) => to));
    return renames;
  } catch {
    // In a folder that cannot be recorded, such a file counts as deleted.
    return [];
  }
}

/** Stands in for a snapshot of that time, so that a rename which has been committed since is seen too. */
async function committedBefore(root: string, now: Snapshot, time: number): Promise<Snapshot> {
  const [repositories, own] = [new Map(now.repositories), now.repositories.get('')];
  // Git's times are whole seconds.
  const before = `--before=${Math.floor(time / 1000) - 1} +0000`;
  const commit =
    own?.commit && (await git(root, ['rev-list', '-1', '--first-parent', before, own.commit, '--'])).trim();
  if (own && commit) repositories.set('', { ...own, commit });
  return { ...now, repositories, files: new Map() };
}
