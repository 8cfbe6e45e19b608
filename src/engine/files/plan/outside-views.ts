// How the turns' files stood at each snapshot that followed a change by git, the user, others or a restore.
import { without } from '../../../tree/collections';
import type { FileState, SnapshotListing } from '../../../tree/entries';
import { ABSENT } from '../../../tree/file-change';
import { snapshotOf } from '../../../tree/files-at';
import type { FolderTimeline, View } from '../../../tree/folder-timeline';
import { isSkipped } from '../../../tree/snapshot';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';

/** What only a commit has is not listed, and takes git to read. That is done for so many of the last moves and restores. */
const MOST_READ = 16;

export async function outsideViews(timeline: FolderTimeline, contents: SnapshotContents): Promise<View[]> {
  const { snapshots, files } = timeline;
  const moved = new Set(snapshots.filter(({ entry }) => entry.git).slice(-MOST_READ));
  // A snapshot finds no change in a file whose restore something has taken back.
  const restored = new Map(
    snapshots
      .map((taken, index) => {
        const since = snapshots[index - 1]?.entry.time ?? Infinity;
        return [taken, timeline.restoredBetween(since, taken.entry.time)] as const;
      })
      .filter(([, paths]) => paths.length > 0)
      .slice(-MOST_READ),
  );
  const pathsAt = (time: number): string[] =>
    [...files.values()].flatMap((file) => ((file.steps[0]?.time ?? time) < time ? file.pathAt(time) : []));
  const views: View[] = [];
  for (const taken of snapshots) {
    const { listing, changes, time, git, user, others } = taken.entry;
    if (!(git ?? user ?? others ?? restored.get(taken))) continue;
    const listed = listedIn(listing);
    const unread = moved.has(taken) ? pathsAt(time) : without(restored.get(taken), listed.keys());
    const snapshot = unread.length > 0 && snapshotOf(taken.history, taken.entry);
    const states = new Map([...listed, ...(snapshot ? await contents.statesIn(snapshot, unread) : [])]);
    // The turn's own changes tell how those stood.
    for (const { path } of changes) states.delete(path);
    views.push({ time, seq: Infinity, states });
  }
  return views;
}

function listedIn({ files = [], dropped = [], skipped }: SnapshotListing = {}): Map<string, FileState> {
  const unrecorded = { skipped: new Set(skipped) };
  const states = new Map<string, FileState>(files.map((it) => [it.path, it]));
  for (const path of dropped) if (!isSkipped(unrecorded, path)) states.set(path, ABSENT);
  return states;
}
