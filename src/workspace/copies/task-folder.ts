// Which sessions have a worktree of their own. The store says so, and never a journal, which anyone may write.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Home } from '../../store/home';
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
