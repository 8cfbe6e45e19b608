import { groupBy } from '../../../tree/collections';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';
import type { Differing } from './differing';
import type { Route } from './route';
import type { FolderNow } from './rows';
import type { PlannedChange } from './types';

/**
 * Where a file's old name has come back by itself, as with `git stash`, its new name may hold the only copy of the
 * user's lines. Deleting that is then a conflict.
 */
export async function holdHalfRenames(
  { folder, timeline }: { folder: FolderNow; timeline: FolderTimeline },
  routes: Map<Differing, Route>,
  rows: Map<string, PlannedChange>,
): Promise<void> {
  const out = new Set([...routes.values()].flatMap((route) => route.out));
  const byEntry = groupBy(
    [...timeline.files.values()].flatMap((file) => file.steps.map((step) => ({ file, step }))),
    ({ step }) => step.id,
  );
  for (const [{ file }, route] of routes) {
    const [row, made] = [rows.get(file.path), route.out.find(({ change }) => change.before === null)];
    if (row?.after !== null || !made) continue;
    const together = byEntry.get(made.id) ?? [];
    const lost = together.filter(({ step }) => step.change.after === null && !out.has(step));
    if (lost.length === 0) continue;
    const from = (
      await findRenames(
        folder.blobs,
        together.map(({ step }) => step.change),
      )
    ).get(made.change.path);
    const old = lost.find(({ step }) => step.change.path === from);
    const comesTo = old && (rows.get(old.file.path)?.after ?? folder.stateOf(old.file.path).content);
    if (old && comesTo !== old.step.change.before) row.hold ??= 'conflict';
  }
}
