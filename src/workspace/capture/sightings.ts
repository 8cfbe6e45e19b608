// Looking at files on disk, and keeping what they hold.
import { type BigIntStats, lstatSync, realpathSync } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import type { Blobs } from '../../store/blobs';
import type { FileMode } from '../../tree/entries';
import { causeOf, CoppiceError, errorCode } from '../../tree/errors';
import { LIMITS, megabytes } from '../../tree/limits';
import { grouped } from '../../tree/text';

/** A file as it was seen. It has a blob, or a cause for having none. */
export interface Sighting {
  blob?: string;
  cause?: string;
  mode?: FileMode;
  /** Its size, times and inode. While they stay, so does the file. */
  stamp?: string;
}

/** Null where there is no such file. */
export type Sightings = Map<string, Sighting | null>;

export const OVER_LIMIT = `it is over the limit of ${megabytes(LIMITS.attachmentBytes)}, so it was not recorded`;

/** Of files that git has no copy of. docs/journal.md has these for users. */
const MOST = { files: 20_000, bytes: 1024 * 1024 * 1024 };
/** Some file systems keep times only this exactly, so a younger file may change and keep its stamp. */
const SETTLED_MS = 2000;
const OWNER_EXECUTE = 0o100n;
export const FILES_AT_ONCE = 16;

export function checkCount(files: number, bytes = 0): void {
  if (files <= MOST.files && bytes <= MOST.bytes) return;
  throw new CoppiceError(
    `more than ${grouped(MOST.files)} files or ${megabytes(MOST.bytes)} are neither committed nor ignored`,
  );
}

/** A file whose stamp is among the `earlier` sightings is not read again. */
export async function lookAt(
  root: string,
  paths: string[],
  blobs: Blobs,
  earlier: Sightings,
): Promise<Sightings> {
  checkCount(paths.length);
  const isReal = new Map([[root, true]]);
  const found = paths.map((path) => ({ path, stats: statsOf(join(root, path), isReal) }));
  const sizes = found.map(({ stats }) => (typeof stats === 'object' ? Number(stats.size) : 0));
  checkCount(
    0,
    sizes.reduce((sum, size) => sum + (size > LIMITS.attachmentBytes ? 0 : size), 0),
  );

  const sight = async ({ path, stats }: (typeof found)[number]): Promise<Sighting | null> => {
    if (typeof stats !== 'object') return stats === undefined ? null : { cause: stats, stamp: stats };
    const stamp = [stats.size, stats.mtimeNs, stats.ctimeNs, stats.ino].join(' ');
    const known = earlier.get(path);
    if (known?.blob && known.stamp === stamp) return known;
    const mode = modeOf(stats);
    if (stats.size > LIMITS.attachmentBytes) return { cause: OVER_LIMIT, mode, stamp };

    const isSettled = Date.now() - Number(stats.ctimeMs) > SETTLED_MS;
    const reading = mode === 'link' ? readlink(join(root, path), 'buffer') : readFile(join(root, path));
    const bytes = await reading.catch(unreadable);
    if (typeof bytes === 'object') return { blob: await blobs.put(bytes), mode, ...(isSettled && { stamp }) };
    return bytes === undefined ? null : { cause: bytes, mode, stamp };
  };
  return new Map(
    await pMap(found, async (file) => [file.path, await sight(file)] as const, {
      concurrency: FILES_AT_ONCE,
    }),
  );
}

/** Undefined where there is no file, and a cause where that cannot be told. Nothing behind a link is a file here. */
function statsOf(file: string, isReal: Map<string, boolean>): BigIntStats | string | undefined {
  try {
    const folder = dirname(file);
    if (!isReal.has(folder)) isReal.set(folder, realpathSync.native(folder) === folder);
    const stats = isReal.get(folder) ? lstatSync(file, { bigint: true }) : undefined;
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  } catch (error) {
    return file.includes('\uFFFD') ? 'its name is not valid UTF-8' : unreadable(error);
  }
}

function unreadable(error: unknown): string | undefined {
  const isAbsent = ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '');
  return isAbsent ? undefined : `it could not be read (${causeOf(error)})`;
}

function modeOf(stats: BigIntStats): FileMode | undefined {
  if (stats.isSymbolicLink()) return 'link';
  if (process.platform === 'win32') return undefined;
  return stats.mode & OWNER_EXECUTE ? 'executable' : 'file';
}
