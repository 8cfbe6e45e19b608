// A rename is never half done. Where something else has changed one of its names, writing the other is a conflict.
import type { Blobs } from '../../../store/blobs';
import { groupBy } from '../../../tree/collections';
import type { Content } from '../../../tree/file-change';
import type { FileStep, FileTimeline } from '../../../tree/file-timeline';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';
import type { Differing } from './differing';
import type { Route } from './route';
import type { FolderNow } from './rows';
import type { PlanGoal, PlannedChange } from './types';

interface Sight {
  folder: FolderNow;
  timeline: FolderTimeline;
  target: PlanGoal;
  deletedByUser: Set<string>;
}

interface Half {
  file: FileTimeline;
  step: FileStep;
}

const isCreation = ({ change }: FileStep): boolean => change.before === null;
const isDeletion = ({ change }: FileStep): boolean => change.after === null;

/** Resolves with the paths that go together. */
export async function pairRenames(
  { folder, timeline, target, deletedByUser }: Sight,
  routes: Map<Differing, Route>,
  rows: Map<string, PlannedChange>,
): Promise<[string, string][]> {
  const pairs: [string, string][] = [];
  const out = new Set([...routes.values()].flatMap((route) => route.out));
  const byEntry = groupBy(
    [...timeline.files.values()].flatMap((file) => file.steps.map((step) => ({ file, step }))),
    ({ step }) => step.id,
  );
  const others = new Map<FileStep, Half | undefined>();
  const otherHalfOf = async (step: FileStep): Promise<Half | undefined> => {
    if (!others.has(step))
      for (const pair of await otherHalves(folder.blobs, byEntry.get(step.id) ?? [])) others.set(...pair);
    return others.get(step);
  };

  const contentAfter = ({ path }: FileTimeline): Content =>
    rows.has(path) ? (rows.get(path)?.after ?? null) : folder.stateOf(path).content;

  /** As after `git stash`. The new name may then hold the only copy of the user's lines. */
  const isOldNameBack = ({ file, step }: Half): boolean =>
    !out.has(step) &&
    (rows.get(file.path)?.after ?? folder.stateOf(file.path).content) !== step.change.before;

  for (const [{ file, then }, route] of routes) {
    const row = rows.get(file.path);
    const deletes = row?.after === null ? route.out.find(isCreation) : undefined;
    const creates =
      row?.before === null ? (route.in.findLast(isCreation) ?? route.out.find(isDeletion)) : undefined;
    const step = deletes ?? creates;
    const other = step && (await otherHalfOf(step));
    if (!row || !other) continue;
    // A deleted file would come back under its other name, which only a restore is meant to do.
    if (creates && target.kind === 'move' && deletedByUser.has(other.file.path))
      Object.assign(row, {
        hold: row.hold ?? 'conflict',
        conflictWith: `your deletion of ${other.file.path}`,
      });
    const vanishes = !!then?.content && contentAfter(other.file) === null;
    if (deletes && (vanishes || isOldNameBack(other))) row.hold ??= 'conflict';
    if (!deletes && rows.get(other.file.path)?.after === null) pairs.push([other.file.path, file.path]);
  }
  return pairs;
}

/** For each of one entry's steps, the other half of the rename that it is part of. */
async function otherHalves(blobs: Blobs, together: Half[]): Promise<Map<FileStep, Half | undefined>> {
  const byPath = new Map(together.map((half) => [half.step.change.path, half]));
  const renames = await findRenames(
    blobs,
    together.map(({ step }) => step.change),
  );
  const names = new Map(
    [...renames].flatMap(
      ([to, from]) =>
        [
          [to, from],
          [from, to],
        ] as const,
    ),
  );
  return new Map(together.map(({ step }) => [step, byPath.get(names.get(step.change.path) ?? '')]));
}
