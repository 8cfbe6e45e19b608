// Where only restores have changed a file since it was as at a target, taking those back is exact.
import type { Blobs } from '../../../store/blobs';
import { without } from '../../../tree/collections';
import type { FileChange, FileState } from '../../../tree/entries';
import { reversed, statusOf } from '../../../tree/file-change';
import { findRenames, movesOntoFiles } from '../../../workspace/merge/renames';
import { cancelOut, type Differing } from './differing';

/** Gives such a file as those restores found it. */
export function beforeRestores(
  blobs: Blobs,
  targetTime: number,
): (it: Differing) => Promise<FileState | undefined> {
  const moved = new Map<FileChange[], Set<string>>();
  return async ({ file, now, then, wanted }) => {
    const found = then && file.restoresBetween(then.content, targetTime, now);
    // It only looked the same if a turn had thrown away edits, which those restores have brought back.
    if (!found || !cancelOut(without(found.held, wanted))) return undefined;
    for (const { change, together } of found.restores) {
      if (!change || statusOf(change) === 'modified') continue;
      if (!moved.has(together)) moved.set(together, await pathsMovedBy(blobs, together.map(reversed)));
      // Taking back one half of a rename might drop an edit of the other.
      if (moved.get(together)?.has(change.path)) return undefined;
    }
    return found.before;
  };
}

const pathsMovedBy = async (blobs: Blobs, changes: FileChange[]): Promise<Set<string>> =>
  new Set([...(await findRenames(blobs, changes)), ...(await movesOntoFiles(blobs, changes))].flat());
