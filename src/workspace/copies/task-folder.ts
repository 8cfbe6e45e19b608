// Which sessions have a worktree of their own. The store says so, and never a journal, which anyone may write.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import { parseJson } from '../../tree/json';

const task = z.object({
  /** Where the session works, and the user's folder that this is the twin of. */
  root: z.string(),
  original: z.string(),
});
export type TaskFolder = z.infer<typeof task>;

export const taskNotePath = (home: Home, sessionId: string): string =>
  join(home.worktree(sessionId), '.task.json');

export function taskFolderOf(home: Home, sessionId: string): TaskFolder | undefined {
  const path = taskNotePath(home, sessionId);
  const found = existsSync(path) ? task.safeParse(parseJson(readFileSync(path, 'utf8'))).data : undefined;
  return found && existsSync(found.root) ? found : undefined;
}

/** Where the user's folder has been moved, the worktree follows it to `folder`. */
export async function followMovedFolder(
  home: Home,
  sessionId: string,
  folder: () => string | undefined,
): Promise<void> {
  const task = taskFolderOf(home, sessionId);
  const original = task && !existsSync(task.original) && folder();
  if (!original || original === task.root) return;
  const { ScratchCopy } = await import('./scratch-copy');
  if (await (await ScratchCopy.at(home, home.worktree(sessionId)))?.followMove(original))
    await writeWhole(taskNotePath(home, sessionId), [JSON.stringify({ ...task, original })]);
}
