import { realpath } from 'node:fs/promises';
import type { Surroundings } from '../reader';

/** The workspace as a program started in it sees it: no symlinks, and on Windows a capital drive letter. */
export async function realWorkspace({ workspace }: Surroundings): Promise<string> {
  return realpath(workspace).catch(() => workspace);
}
