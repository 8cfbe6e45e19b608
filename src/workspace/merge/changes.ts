// Merges a series of changes onto files as they are, following renames. Nothing is written.
import type { Blobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { causeOf } from '../../tree/errors';
import {
  ABSENT,
  changeBetween,
  composed,
  isSameState,
  stateAfter,
  stateBefore,
} from '../../tree/file-change';
import { mergeFile } from './file';
import { findRenames, movesOntoFiles } from './renames';
import type { Merged } from './text';

export interface MergedFile extends Merged<FileState> {
  /** Why it could not be merged at all. */
  failure?: string;
}

export interface MergedFiles {
  files: Map<string, MergedFile>;
  /** Paths that are written together or not at all, as `[from, to]`. */
  renames: [string, string][];
}

interface Slot extends MergedFile {
  /** Changes that follow on from one another are merged as one, so that what they pass through is no conflict. */
  waiting?: FileChange;
}

/** Each of `series` is what one call or restore did, with one change for a path. */
export async function mergeChanges(
  blobs: Blobs,
  onDisk: (path: string) => FileState,
  series: FileChange[][],
): Promise<MergedFiles> {
  const slots = new Map<string, Slot>();
  const renames: MergedFiles['renames'] = [];
  const slotAt = (path: string): Slot => {
    const slot = slots.get(path) ?? { mine: onDisk(path), theirs: onDisk(path) };
    slots.set(path, slot);
    return slot;
  };
  const add = async (slot: Slot, change: FileChange): Promise<void> => {
    const { waiting } = slot;
    if (waiting && isSameState(stateAfter(waiting), stateBefore(change)))
      slot.waiting = composed([waiting, change]);
    else (await settle(blobs, slot)).waiting = change;
  };

  for (const changes of series) {
    const byPath = new Map(changes.map((change) => [change.path, change]));
    for (const [to, from] of await findRenames(blobs, changes)) {
      renames.push([from, to]);
      const [gone, come] = [byPath.get(from), byPath.get(to)];
      const [source, target] = [await settle(blobs, slotAt(from)), await settle(blobs, slotAt(to))];
      if (!gone || !come || target.mine.content !== null) continue;
      if (source.mine.content === null) {
        // What has been deleted comes back under its new name only if the user says so.
        target.theirs = stateAfter(come);
        byPath.delete(to);
        continue;
      }
      source.waiting = { ...changeBetween(to, stateBefore(gone), stateAfter(come)), isShared: gone.isShared };
      slots.set(to, source).set(from, { mine: ABSENT, theirs: ABSENT });
      for (const path of [from, to]) byPath.delete(path);
    }
    renames.push(...(await movesOntoFiles(blobs, [...byPath.values()])));
    for (const change of byPath.values()) await add(slotAt(change.path), change);
  }
  for (const slot of slots.values()) await settle(blobs, slot);
  return { files: slots, renames };
}

async function settle(blobs: Blobs, slot: Slot): Promise<Slot> {
  const { waiting, mine, theirs } = slot;
  if (!waiting) return slot;
  slot.waiting = undefined;
  const merge = (onto: FileState): Promise<Merged<FileState>> =>
    mergeFile(blobs, stateBefore(waiting), onto, stateAfter(waiting));
  try {
    const merged = await merge(mine);
    slot.theirs = (isSameState(mine, theirs) ? merged : await merge(theirs)).theirs;
    if (!waiting.isShared) slot.mine = merged.mine;
  } catch (error) {
    slot.failure = causeOf(error);
  }
  return slot;
}
