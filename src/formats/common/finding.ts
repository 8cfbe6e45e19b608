import { readdir, realpath, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import pLimit from 'p-limit';
import { previewOf } from '../../tree/text';
import type { FoundSession } from '../reader';

const FILES_AT_ONCE = 8;

export type Description = Pick<FoundSession, 'id' | 'origin'> & { title: string | undefined };

/** The full paths of a folder's items whose names match. A folder that cannot be listed has none. */
export async function pathsIn(folder: string, name = /^/): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((item) => name.test(item)).map((item) => join(folder, item));
}

/** A file that `describe` fails on, or gives nothing for, is left out. */
export async function describeFiles(
  agent: string,
  paths: string[],
  describe: (path: string) => Promise<Description | undefined>,
): Promise<FoundSession[]> {
  const describeOne = async (path: string): Promise<FoundSession[]> => {
    try {
      const description = await describe(path);
      if (!description) return [];
      const title = previewOf(description.title ?? '') || 'Untitled';
      return [{ ...description, agent, path, title, updatedAt: (await stat(path)).mtimeMs }];
    } catch {
      return [];
    }
  };
  const limit = pLimit(FILES_AT_ONCE);
  return (await Promise.all(paths.map((path) => limit(describeOne, path)))).flat();
}

/** A test for the folder that a session names: agents record the workspace with or without its symlinks. */
export async function workspaceMatcher(workspace: string): Promise<(folder: string | undefined) => boolean> {
  const spellings = [workspace, await realpath(workspace).catch(() => workspace)];
  return (folder) =>
    !!folder && spellings.some((spelling) => relative(spelling.normalize(), folder.normalize()) === '');
}
