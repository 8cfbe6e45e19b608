import { realpath } from 'node:fs/promises';
import type { Surroundings } from '../reader';

/** The workspace as a program started in it sees it: without symlinks, or on Windows with a capital drive letter. */
export async function realWorkspace({ workspace }: Surroundings): Promise<string> {
  if (process.platform === 'win32') return workspace.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  return realpath(workspace).catch(() => workspace);
}
