// Copying files one by one: a folder without git, and whatever a worktree lacks.
import { constants, copyFile as copyBytes, lstat, mkdir, readlink, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Options } from 'globby';
import pLimit from 'p-limit';
import { CoppiceError } from '../../tree/errors';
import { megabytes } from '../../tree/limits';
import { parentOf } from '../../tree/snapshot';
import { count } from '../../tree/text';
import { onDisk } from '../byte-paths';
import { DiskReader, isAbsent } from '../disk-reader';
import { GIT_FOLDERS, NEVER_LISTED, requireInside } from '../globs';

const MOST_BYTES = 500 * 1024 * 1024;
const MOST_FILES = 50_000;

const fewAtOnce = pLimit(8);

function ifNotThere(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
}

export interface Listed {
  path: string;
  size: number;
  /** Changes whenever the file does. */
  stamp: string;
}

/** Files and links that git would not ignore. */
export const unignoredIn = (root: string): AsyncGenerator<Listed> =>
  list(root, ['**'], { gitignore: true, ignore: NEVER_LISTED });

/** What the user named, ignored or not. A folder stands for all that is in it. */
export function namedIn(root: string, globs: string[]): AsyncGenerator<Listed> {
  globs.forEach(requireInside);
  return list(root, globs, { ignore: GIT_FOLDERS });
}

async function* list(root: string, globs: string[], options: Options): AsyncGenerator<Listed> {
  const fixed = { cwd: root, dot: true, onlyFiles: false, followSymbolicLinks: false };
  const { globbyStream } = await import('globby');
  for await (const path of globbyStream(globs, { ...options, ...fixed })) {
    const file = await lstat(join(root, String(path))).catch(ifNotThere);
    if (file?.isFile() || file?.isSymbolicLink())
      yield { path: String(path), size: file.size, stamp: `${file.size} ${file.mtimeMs} ${file.mode}` };
  }
}

/** Nothing is copied unless all of it fits the limit. `what` names the files in a refusal. */
export async function copyListed(
  files: AsyncIterable<Listed>,
  { from, to, what, signal }: { from: string; to: string; what: string; signal: AbortSignal },
): Promise<void> {
  const paths: string[] = [];
  let bytes = 0;
  for await (const { path, size } of files) {
    signal.throwIfAborted();
    if (paths.push(path) > MOST_FILES || (bytes += size) > MOST_BYTES) {
      throw new CoppiceError(
        `${what} past the limit for a copy without git: ${megabytes(MOST_BYTES)}, or ${count(MOST_FILES, 'file')}.`,
      );
    }
  }
  const failures: unknown[] = [];
  // All have ended before this does, so that none writes into a copy that is being removed.
  const copy = async (path: string): Promise<void> => {
    if (!signal.aborted && failures.length === 0)
      await copyFile(from, to, path).catch((error: unknown) => failures.push(error));
  };
  await Promise.all(paths.map((path) => fewAtOnce(copy, path)));
  signal.throwIfAborted();
  if (failures.length > 0) throw failures[0];
}

export async function copyFile(from: string, to: string, path: string): Promise<void> {
  if (!(await clear(to, path))) return;
  const [source, target] = [onDisk(from, path), onDisk(to, path)];
  await mkdir(onDisk(to, parentOf(path)), { recursive: true });
  if ((await lstat(source)).isSymbolicLink()) await symlink(await readlink(source, 'buffer'), target);
  else await copyBytes(source, target, constants.COPYFILE_FICLONE);
}

/** Returns false, and touches nothing, where a link on the way would lead out of the copy, even back to the original. */
export async function clear(root: string, path: string): Promise<boolean> {
  const disk = new DiskReader(root);
  for (let above = parentOf(path); above; above = parentOf(above))
    if (disk.fileStat(above)?.isSymbolicLink()) return false;
  await rm(onDisk(root, path), { recursive: true, force: true }).catch(ifNotThere);
  return true;
}
