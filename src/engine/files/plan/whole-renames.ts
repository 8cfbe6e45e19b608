// A rename is never half done. Where something else has changed one of its names, writing the other is a conflict.
import type { Content } from '../../../tree/file-change';
import type { FileTimeline } from '../../../tree/file-timeline';
import type { StepIn } from '../../../tree/folder-timeline';
import type { Differing } from './differing';
import { isCreation, isDeletion, type RenameHalves } from './rename-halves';
import type { Route } from './route';
import type { FolderNow } from './rows';
import type { PlanGoal, PlannedChange } from './types';

interface Sight {
  folder: FolderNow;
  halves: RenameHalves;
  target: PlanGoal;
  deletedByUser: Set<string>;
}

/** Resolves with the paths that go together. */
export async function pairRenames(
  { folder, halves, target, deletedByUser }: Sight,
  routes: Map<Differing, Route>,
  rows: Map<string, PlannedChange>,
): Promise<[string, string][]> {
  const pairs: [string, string][] = [];
  const out = new Set([...routes.values()].flatMap((route) => route.out));

  const contentAfter = ({ path }: FileTimeline): Content =>
    rows.has(path) ? (rows.get(path)?.after ?? null) : folder.stateOf(path).content;

  /** As after `git stash`. The new name may then hold the only copy of the user's lines. */
  const isOldNameBack = ({ file, step }: StepIn): boolean =>
    !out.has(step) &&
    (rows.get(file.path)?.after ?? folder.stateOf(file.path).content) !== step.change.before;

  for (const [{ file, then }, route] of routes) {
    const row = rows.get(file.path);
    const deletes = row?.after === null ? route.out.find(isCreation) : undefined;
    const creates =
      row?.before === null ? (route.in.findLast(isCreation) ?? route.out.find(isDeletion)) : undefined;
    const step = deletes ?? creates;
    const other = step && (await halves.otherOf(step));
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
