// A rename is never half done. Where something else has changed one of its names, writing the other is a conflict.
import { groupBy } from '../../../tree/collections';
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
  deletedByUser: Set<FileTimeline>;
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
  const renamesAt = new Map<string, Map<string, string>>();
  const otherHalfOf = async ({ id, change }: FileStep): Promise<Half | undefined> => {
    const together = byEntry.get(id) ?? [];
    const changes = together.map(({ step }) => step.change);
    if (!renamesAt.has(id)) renamesAt.set(id, await findRenames(folder.blobs, changes));
    const names = [...(renamesAt.get(id) ?? [])].find((pair) => pair.includes(change.path));
    return names && together.find(({ step }) => step.change !== change && names.includes(step.change.path));
  };

  /** As after `git stash`. The new name may then hold the only copy of the user's lines. */
  const isOldNameBack = ({ file, step }: Half): boolean =>
    !out.has(step) &&
    (rows.get(file.path)?.after ?? folder.stateOf(file.path).content) !== step.change.before;

  for (const [{ file }, route] of routes) {
    const row = rows.get(file.path);
    const deletes = row?.after === null ? route.out.find(isCreation) : undefined;
    const creates =
      row?.before === null ? (route.in.findLast(isCreation) ?? route.out.find(isDeletion)) : undefined;
    const step = deletes ?? creates;
    const other = step && (await otherHalfOf(step));
    if (!row || !other) continue;
    // A deleted file would come back under its other name, which only a restore is meant to do.
    if (creates && target.kind === 'move' && deletedByUser.has(other.file))
      Object.assign(row, {
        hold: row.hold ?? 'conflict',
        conflictWith: `your deletion of ${other.file.path}`,
      });
    if (deletes && isOldNameBack(other)) row.hold ??= 'conflict';
    if (!deletes && rows.get(other.file.path)?.after === null) pairs.push([other.file.path, file.path]);
  }
  return pairs;
}
