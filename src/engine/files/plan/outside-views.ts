// How the turns' files stood at each snapshot that found a change by git, the user or others.
import type { FileState, SnapshotListing } from '../../../tree/entries';
import { ABSENT } from '../../../tree/file-change';
import { snapshotOf } from '../../../tree/files-at';
import type { FolderTimeline, View } from '../../../tree/folder-timeline';
import { isSkipped } from '../../../tree/snapshot';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';

/** What only a commit has is not listed, and takes git to read. That is done for so many of git's last moves. */
const MOST_READ_WHOLE = 16;

export async function outsideViews(
  { snapshots, files }: FolderTimeline,
  contents: SnapshotContents,
): Promise<View[]> {
  const whole = new Set(snapshots.filter(({ entry }) => entry.git).slice(-MOST_READ_WHOLE));
  const views: View[] = [];
  for (const taken of snapshots.filter(({ entry }) => entry.git ?? entry.user ?? entry.others)) {
    const { listing, changes, time } = taken.entry;
    const snapshot = whole.has(taken) && snapshotOf(taken.history, taken.entry);
    const paths = (): string[] =>
      [...files.values()].flatMap((file) => ((file.steps[0]?.time ?? time) < time ? file.pathAt(time) : []));
    const states = snapshot ? await contents.statesIn(snapshot, paths()) : listedIn(listing);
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
