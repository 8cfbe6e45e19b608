// The files to review. Each is the file on disk beside itself without the agents' changes, so the user's own edits,
// which are on both sides, never show as an agent's.
import { join } from 'node:path';
import pMap from 'p-map';
import type { MemoryBlobs } from '../../store/blobs';
import type { Blobs } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange, FileState } from '../../tree/entries';
import {
  ABSENT,
  changeBetween,
  isExact,
  isSameState,
  stateAfter,
  stateBefore,
  UNKNOWN,
  unknownBecause,
} from '../../tree/file-change';
import { DiskReader } from '../../workspace/disk-reader';
import { refusalOf } from '../../workspace/disk-writer';
import { isClean, mergeFile, withChange } from '../../workspace/merge/file';
import { findRenames } from '../../workspace/merge/renames';
import type { ReviewStep, SessionSteps } from './steps';

export interface FileToReview {
  root: string;
  path: string;
  /** From the file without the changes, to the file on disk. One side is unknown where they were not recorded. */
  change: FileChange;
  /** Oldest first, each with the file as it is once that step is made. */
  stages: { step: ReviewStep; state: FileState; hasOverlap: boolean }[];
  /** Every session that has a change to mark, be it gone. */
  sessionIds: string[];
}

/** `blobs` has to find those of every session. What is read or merged goes there. */
export async function filesToReview(sessions: SessionSteps[], blobs: MemoryBlobs): Promise<FileToReview[]> {
  const all = sessions.flatMap(({ root, steps }) => steps.map((step) => ({ root, step })));
  const disks = new Map(sessions.map(({ root }) => [root, new DiskReader(root)]));
  const byFile = groupBy(all, ({ root, step }) => join(root, step.change.path));
  const review = async ([, group]: [string, (typeof all)[number][]]): Promise<FileToReview | []> => {
    const [{ root, step: first } = {}] = group;
    const steps = unreviewed(group.map(({ step }) => step));
    if (!root || !first || steps.length === 0 || refusalOf(first.change.path)) return [];
    const { path } = first.change;
    const disk = (await disks.get(root)?.read(path, blobs)) ?? ABSENT;
    const { before, stages } = await takenOut(blobs, disk, steps);
    const sessionIds = [
      ...new Set(group.filter(({ step }) => !step.isReviewed).map(({ step }) => step.sessionId)),
    ];
    return stages.length === 0 || isSameState(before, disk)
      ? []
      : { root, path, change: changeBetween(path, before, disk), stages, sessionIds };
  };
  const files = await pMap(
    [...byFile].sort(([a], [b]) => (a < b ? -1 : 1)),
    review,
    { concurrency: 8 },
  );
  const byRoot = [...groupBy(files.flat(), ({ root }) => root).values()];
  return (await Promise.all(byRoot.map((own) => withRenamesJoined(blobs, own)))).flat();
}

/** A file that goes and one that comes in its place are one row, which shows only the lines that changed. */
async function withRenamesJoined(blobs: Blobs, files: FileToReview[]): Promise<FileToReview[]> {
  const renames = await findRenames(
    blobs,
    files.map(({ change }) => change),
  );
  const [byPath, oldNames] = [new Map(files.map((file) => [file.path, file])), new Set(renames.values())];
  return files.flatMap((file) => {
    const old = byPath.get(renames.get(file.path) ?? '');
    if (!old) return oldNames.has(file.path) ? [] : file;
    return {
      ...file,
      change: {
        ...changeBetween(file.path, stateBefore(old.change), stateAfter(file.change)),
        from: old.path,
      },
      stages: [...old.stages.filter(({ state }) => state.content !== null), ...file.stages],
      sessionIds: [...new Set([...old.sessionIds, ...file.sessionIds])],
    };
  });
}

/** Oldest first. A fork has its source's steps too, and a mark in either counts. */
function unreviewed(steps: ReviewStep[]): ReviewStep[] {
  const copies = groupBy(
    steps,
    ({ turnId, time, change }) => `${turnId} ${time} ${change.before} ${change.after}`,
  );
  return [...copies.values()]
    .filter((same) => !same.some(({ isReviewed }) => isReviewed))
    .map((same) => same.find(({ isLeftBehind }) => !isLeftBehind) ?? same[0])
    .sort((a, b) => a.time - b.time);
}

async function takenOut(
  blobs: Blobs,
  disk: FileState,
  steps: ReviewStep[],
): Promise<{ before: FileState; stages: FileToReview['stages'] }> {
  const stages: FileToReview['stages'] = [];
  let state = disk;
  for (const step of steps.toReversed()) {
    const { change, isLeftBehind, rejections } = step;
    if (!isExact(change) || disk.content === UNKNOWN) {
      if (isLeftBehind) continue;
      stages.unshift({ step, state, hasOverlap: false });
      return { before: unknownBecause(change.cause ?? disk.cause), stages };
    }
    const rest = await withAll(blobs, stateAfter(change), rejections);
    const before = (rest && (await withAll(blobs, stateBefore(change), rejections))) ?? stateBefore(change);
    const merged = await mergeFile(blobs, rest ?? stateAfter(change), state, before);
    // Where it is not clear what a rejection has left of the step, overlapping lines are the user's.
    const [hasOverlap, without] = rest ? [!isClean(merged), merged.theirs] : [false, merged.mine];
    // The file has been deleted since, or made again by someone else.
    const isGone = hasOverlap && (isLeftBehind || state.content === null || change.after === null);
    if (isGone || isSameState(without, state)) continue;
    stages.unshift({ step, state, hasOverlap });
    state = without;
  }
  return { before: state, stages };
}

async function withAll(blobs: Blobs, file: FileState, changes: FileChange[]): Promise<FileState | undefined> {
  let state: FileState | undefined = file;
  for (const change of changes) state &&= await withChange(blobs, state, change);
  return state;
}
