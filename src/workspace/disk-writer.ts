// Writing a file's state to disk. Paths come from journals, which anyone may write, so none is trusted.
import { chmod, mkdir, open, readdir, rm, rmdir, symlink } from 'node:fs/promises';
import { type Blobs, requireBlob } from '../store/blobs';
import { fill, renameOver } from '../store/durable';
import { keyFor } from '../store/json-folder';
import type { FileState } from '../tree/entries';
import { CoppiceError } from '../tree/errors';
import { parentOf } from '../tree/snapshot';
import { decodePaths, onDisk } from './byte-paths';
import { DiskReader } from './disk-reader';
import { isGitFolder } from './folder';
import { HAS_PERMISSIONS, usualFor } from './permissions';

const below = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** The same for every attempt, so that the next one clears what a crash left. */
const halfWritten = (path: string): string => below(parentOf(path), `.coppice-${keyFor(path)}.tmp`);

/** Why a path may be neither read nor written, if so. */
export function refusalOf(path: string): string | undefined {
  const parts = path.split(HAS_PERMISSIONS ? '/' : /[\\/]/);
  const isOdd = (part: string): boolean =>
    /^\.{0,2}$|\0/.test(part) || (!HAS_PERMISSIONS && part.includes(':'));
  if (parts.some(isOdd)) return 'It is outside the workspace.';
  return parts.some(isGitFolder) ? 'It is in a .git folder, which Coppice never touches.' : undefined;
}

/** What has to go before a file can be written here: a file where it needs a folder, or the files of a folder. */
export async function obstaclesTo(disk: DiskReader, path: string): Promise<string[]> {
  if (disk.isFolder(path)) {
    const names = await readdir(onDisk(disk.root, path), 'buffer');
    const inside = names.map((name) => below(path, decodePaths(name)));
    const lists = inside.map(async (it) => (disk.isFolder(it) ? obstaclesTo(disk, it) : [it]));
    return (await Promise.all(lists)).flat();
  }
  for (let above = parentOf(path); above; above = parentOf(above))
    if (disk.stat(above) && !disk.isFolder(above)) return [above];
  return [];
}

/** The file is whole at every moment. Deleting one also removes the folders that it leaves empty, but for `folders`. */
export async function writeState(root: string, path: string, state: FileState, blobs: Blobs): Promise<void> {
  const refusal = refusalOf(path);
  if (refusal) throw new CoppiceError(refusal);
  const [disk, parts, { folders = [] }] = [new DiskReader(root), path.split('/'), state];
  const folderAt = (depth: number): string => parts.slice(0, depth).join('/');
  const makeFolders = async (depth: number): Promise<void> => {
    for (let level = 1; level <= depth; level++) {
      if (disk.isFolder(folderAt(level))) continue;
      const [folder, permissions] = [onDisk(root, folderAt(level)), folders[level - 1]];
      await mkdir(folder);
      if (permissions !== undefined) await chmod(folder, permissions);
    }
  };
  await clearHalfWritten(disk, path);

  if (state.content === null) {
    if (disk.fileStat(path)) await rm(onDisk(root, path));
    for (let depth = parts.length - 1; depth > folders.length && disk.isFolder(folderAt(depth)); depth--)
      await rmdir(onDisk(root, folderAt(depth))).catch(() => undefined);
    return makeFolders(Math.min(folders.length, parts.length));
  }

  const bytes = await requireBlob(blobs, state.content);
  const [obstacle] = await obstaclesTo(disk, path);
  if (obstacle !== undefined) throw new CoppiceError(`${obstacle} is in the way.`);
  if (disk.isFolder(path)) await rm(onDisk(root, path), { recursive: true });
  await makeFolders(parts.length - 1);
  const temporary = onDisk(root, halfWritten(path));
  try {
    if (state.mode === 'link') await symlink(bytes, temporary);
    else {
      const permissions = state.permissions ?? usualFor(state.mode);
      await fill(await open(temporary, 'wx', permissions), [bytes]);
      await chmod(temporary, permissions);
    }
    await renameOver(temporary, onDisk(root, path));
  } finally {
    await rm(temporary, { force: true });
  }
}

export async function clearHalfWritten(disk: DiskReader, path: string): Promise<void> {
  if (disk.fileStat(halfWritten(path))) await rm(onDisk(disk.root, halfWritten(path)), { force: true });
}
