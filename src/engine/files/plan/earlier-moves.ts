// A move is planned from the files as they were before the moves that led up to it. So it does not matter which
// turns the user looked at on the way, and going there and back changes no byte.
import type { FileChange, FileState, HeadOf } from '../../../tree/entries';
import { isSameState, stateAfter, stateBefore } from '../../../tree/file-change';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';
import { changeOf, type FolderNow } from './rows';
import type { PlannedChange } from './types';

export interface EarlierMoves {
  /** The folder without them. */
  before: FolderNow;
  /** Makes rows that were planned from there start from the disk. Resolves with the paths that go together. */
  fromDisk(rows: Map<string, PlannedChange>): Promise<[string, string][]>;
}

/** Takes them out of the timeline. `branch` is the git branch that the folder is on. */
export function withoutEarlierMoves(
  timeline: FolderTimeline,
  folder: FolderNow,
  branch: string | undefined,
): EarlierMoves {
  const { moves, states } = lastMoves(timeline, folder, branch);
  const heldIn = (path: string): string[] => timeline.files.get(path)?.heldNow.map(({ id }) => id) ?? [];
  const heldOnDisk = new Map([...states.keys()].map((path) => [path, heldIn(path)]));
  timeline.forget(moves);
  const before = folder.with(states);
  return {
    before,
    async fromDisk(rows) {
      for (const [path, has] of heldOnDisk) {
        const row = rows.get(path);
        const { out = [], in: entered = [] } = row?.merged ?? {};
        const gets = [...lacking(heldIn(path), out), ...entered];
        rows.set(path, {
          ...row,
          ...changeOf(path, folder.stateOf(path), row ? stateAfter(row) : before.stateOf(path)),
          merged: { out: lacking(has, gets), in: lacking(gets, has) },
        });
      }
      const renames = await Promise.all(moves.map(({ changes }) => findRenames(folder.blobs, changes)));
      return renames.flatMap((it) => [...it]);
    },
  };
}

function lacking(ids: string[], others: string[]): string[] {
  const known = new Set(others);
  return [...new Set(ids)].filter((id) => !known.has(id));
}

/** Back to where anything else has happened, or a file of theirs was edited. `states` are those that they found. */
function lastMoves(
  timeline: FolderTimeline,
  folder: FolderNow,
  branch: string | undefined,
): { moves: HeadOf<'restore'>[]; states: Map<string, FileState> } {
  const moves: HeadOf<'restore'>[] = [];
  let [length, undos] = [0, 0];
  const found = new Map<string, FileState>();
  const isIntact = (change: FileChange): boolean =>
    isSameState(stateAfter(change), found.get(change.path) ?? folder.stateOf(change.path));
  for (const restore of timeline.restoresSinceLastTurn().reverse()) {
    const { reason, changes, move, overwritten, transferId } = restore;
    const isPlain = reason === 'undo' ? !transferId : move !== undefined && move.branch === branch;
    if (!isPlain || overwritten || !changes.every(isIntact)) break;
    moves.push(restore);
    for (const change of changes) found.set(change.path, stateBefore(change));
    // An Undo is taken back only together with what it undid.
    undos = Math.max(0, undos + (reason === 'undo' ? 1 : -1));
    if (undos === 0) length = moves.length;
  }
  moves.length = length;
  const changes = moves.flatMap((it) => it.changes);
  return { moves, states: new Map(changes.map((change) => [change.path, stateBefore(change)])) };
}
