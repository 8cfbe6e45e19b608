import { pathWithin } from '../paths';

/** The folder that an agent works in. Claude Code's `cwd` follows its shell into subfolders. */
export function folderOf(cwd: string): string {
  const project = process.env.CLAUDE_PROJECT_DIR;
  return project && pathWithin(project, cwd) !== undefined ? project : cwd;
}
