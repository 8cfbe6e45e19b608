// A move is planned from the files as they were before the moves that led up to it. So it does not matter which
// turns the user looked at on the way, and going there and back changes no byte.
import { groupBy, without } from '../../../tree/collections';
import type { FileState, HeadOf } from '../../../tree/entries';
import { changesNothing, isSameState, stateAfter, stateBefore } from '../../../tree/file-change';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';
import { changeOf, type FolderNow } from './rows';
import type { PlannedChange } from './types';

export interface EarlierMoves {
  /** The folder without them. */
  before: FolderNow;
  /** The restore before them, unless a turn came later. */
  previous: HeadOf<'restore'> | undefined;
  /** Where there are any: the entry that the files stood at before them, unless that was a relative's. */
  start: string | null | undefined;
  /** Makes rows that were planned from there start from the disk. Adds to the paths that go `together`. */
  fromDisk(rows: Map<string, PlannedChange>, together: [string, string][]): Promise<[string, string][]>;
}

/** Takes them out of the timeline. `branch` is the folder's git branch, and `lastRunId` the end of its last turn. */
export function withoutEarlierMoves(
  timeline: FolderTimeline,
  folder: FolderNow,
  { branch, lastRunId }: { branch: string | undefined; lastRunId: string | null },
): EarlierMoves {
  const restores = timeline.restoresSinceLastTurn();
  const placeAfter = (index: number): string | null | undefined =>
    index < 0 ? lastRunId : restores[index]?.to;
  let first = restores.length - countPlainMoves(restores, folder, branch);
  // To bring the files to where they stand is no move, and what that wrote is meant to stay.
  while (
    restores[first]?.move &&
    restores[first + 1]?.reason !== 'undo' &&
    placeAfter(first) === placeAfter(first - 1)
  )
    first++;
  const moves = restores.slice(first);
  const states = new Map(
    moves.toReversed().flatMap(({ changes }) => changes.map((it) => [it.path, stateBefore(it)])),
  );
  const heldIn = (path: string): string[] => timeline.files.get(path)?.heldNow.map(({ id }) => id) ?? [];
  const merges = groupBy(
    moves.flatMap(({ merged = [] }) => merged),
    ({ path }) => path,
  );
  timeline.forget(moves);
  const before = folder.with(states);
  return {
    before,
    previous: restores[first - 1],
    start: moves.length > 0 && (first > 0 || !timeline.hasRelativeGoneOn) ? placeAfter(first - 1) : undefined,
    async fromDisk(rows, together) {
      const tied = new Set(together.flat());
      for (const path of states.keys()) {
        const row = rows.get(path);
        const has = (merges.get(path) ?? []).reduce(withMerged, heldIn(path));
        const gets = withMerged(heldIn(path), row?.merged);
        // A conflict on the way counts for nothing where the file ends as it began.
        const isUnchanged = row && changesNothing(row) && !tied.has(path);
        rows.set(path, {
          ...(isUnchanged ? { refusal: row.refusal } : row),
          ...changeOf(path, folder.stateOf(path), row ? stateAfter(row) : before.stateOf(path)),
          merged: { out: without(has, gets), in: without(gets, has) },
        });
      }
      const renames = await Promise.all(moves.map(({ changes }) => findRenames(folder.blobs, changes)));
      return [...together, ...renames.flatMap((it) => [...it])];
    },
  };
}

const withMerged = (ids: string[], merged: PlannedChange['merged']): string[] => [
  ...new Set([...without(ids, merged?.out), ...(merged?.in ?? [])]),
];

/** From the last, back to where anything else has happened, or a file of theirs was edited. */
function countPlainMoves(
  restores: HeadOf<'restore'>[],
  folder: FolderNow,
  branch: string | undefined,
): number {
  let [count, undos] = [0, 0];
  const found = new Map<string, FileState>();
  const stateOf = (path: string): FileState => found.get(path) ?? folder.stateOf(path);
  for (const [index, { reason, changes, move, overwritten, transferId }] of restores.toReversed().entries()) {
    const isPlain = reason === 'undo' ? !transferId : move !== undefined && move.branch === branch;
    const isIntact =
      changes.every((change) => isSameState(stateAfter(change), stateOf(change.path))) &&
      (move?.skipped ?? []).every(
        ({ path, hash }) => hash === (stateOf(path).content?.slice(0, hash?.length) ?? null),
      );
    if (!isPlain || overwritten || !isIntact) break;
    for (const change of changes) found.set(change.path, stateBefore(change));
    // An Undo is taken back only together with what it undid.
    undos = Math.max(0, undos + (reason === 'undo' ? 1 : -1));
    if (undos === 0) count = index + 1;
  }
  return count;
}
