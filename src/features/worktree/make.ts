import { rm } from 'node:fs/promises';
import * as z from 'zod';
import type { SessionContext } from '../../engine/command';
import { fillCopy } from '../../engine/copies/job';
import type { Recipe } from '../../engine/copies/recipe';
import { folderFor, requireFolderToCopy } from '../../engine/host';
import { writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import { JsonFolder } from '../../store/json-folder';
import { listing, type SnapshotListing } from '../../tree/entries';
import { listingOf } from '../../tree/snapshot';
import { ScratchCopy } from '../../workspace/copies/scratch-copy';
import { type TaskFolder, taskNotePath } from '../../workspace/copies/task-folder';
import { Recorder } from '../../workspace/snapshot/recorder';

/** How each task's worktree stood when it was made. As a record, it keeps the blobs that it names. */
export const startsIn = (home: Home): JsonFolder<{ listing: SnapshotListing; time: number }> =>
  new JsonFolder(home, 'worktrees', z.object({ listing, time: z.number() }));

/** It has the files as they are now, or with `at`, as a move to that entry would leave them. Resolves with its folder. */
export async function makeWorktree(
  { engine: { store, host }, session, caller }: SessionContext,
  sessionId: string,
  recipe: Recipe,
  at: string | null | undefined,
): Promise<string> {
  const [{ home }, folder] = [store, requireFolderToCopy(host, session)];
  const original = folderFor(host, session)?.origin ?? folder;
  await removeTaskFolder(home, sessionId);
  const copy = await ScratchCopy.reserve(home, folder, home.worktree(sessionId));
  try {
    const signal = caller.progress?.signal ?? new AbortController().signal;
    const job = { store, session, copy, recipe, signal, report: () => undefined };
    await fillCopy(job, at === undefined ? undefined : { at, kind: 'merged' });
    await copy.belongTo(original);
    const { snapshot } = await new Recorder(home, copy.top).take();
    await startsIn(home).write(sessionId, { listing: listingOf(snapshot), time: Date.now() });
    const task: TaskFolder = { root: copy.root, original };
    await writeWhole(taskNotePath(home, sessionId), [JSON.stringify(task)]);
    await copy.letGo();
    return copy.root;
  } catch (error) {
    await copy.remove({ force: true }).catch(() => undefined);
    throw error;
  }
}

/** The note goes first, so that a folder which is half removed is no session's. */
export async function removeTaskFolder(home: Home, sessionId: string): Promise<void> {
  await rm(taskNotePath(home, sessionId), { force: true });
  await (await ScratchCopy.at(home, home.worktree(sessionId)))?.remove({ force: true });
  await startsIn(home).remove(sessionId);
}
