// Work that was done on another git branch than the folder is on is not written unasked.
import { without } from '../../../tree/collections';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { branchesIn } from '../../../workspace/git/status';
import type { Differing } from './differing';
import type { Route } from './route';
import type { PlannedChange } from './types';

/** Holds back the rows with such work. Gives the sentence that says so. */
export async function holdOtherBranches(
  { root, branch }: { root: string; branch: string | undefined },
  timeline: FolderTimeline,
  routes: Map<Differing, Route>,
  rows: Map<string, PlannedChange>,
): Promise<string | undefined> {
  const last = timeline.snapshots.at(-1);
  // The session may itself have gone on in this branch, and taken its work along.
  const hasGoneOnHere = branch === last?.history.branches.get(last.entry.id);
  // Work whose branch was renamed, or merged and deleted, has no other place than this one.
  const elsewhere = hasGoneOnHere ? [] : await branchesIn(root);
  let found: string | undefined;
  for (const [{ file, wanted, lost }, route] of routes) {
    const row = rows.get(file.path);
    const steps = row?.isRescue ? wanted : [...without(file.heldNow, wanted), ...route.in];
    for (const step of steps) {
      const other = timeline.branches.get(step.id);
      if (other === undefined || other === branch) continue;
      if (!elsewhere.includes(other) && !(lost.has(step) && wanted.includes(step))) continue;
      found = other;
      if (row) row.hold ??= 'branch';
    }
  }
  return (
    found &&
    `This work was done on the git branch ${found}, and the folder is now on ${branch ?? 'no branch'}.`
  );
}
