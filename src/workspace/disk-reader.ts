// The files of a folder as they are on disk. A link is its target's name, and nothing behind one is read.
import { lstatSync, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import type { Blobs } from '../store/blobs';
import type { FileState } from '../tree/entries';
import { causeOf, errorCode } from '../tree/errors';
import { ABSENT, unknownBecause } from '../tree/file-change';
import { LIMITS, megabytes } from '../tree/limits';
import { parentOf } from '../tree/snapshot';
import { onDisk } from './byte-paths';
import { accessOf, permissionsIn } from './permissions';
import { isSpelledSo, twinsAmong } from './spelling';

export const OVER_LIMIT = `it is over the limit of ${megabytes(LIMITS.attachmentBytes)}, so it was not recorded`;

/** While its size, times and inode stay, so does a file. */
export const stampOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): string =>
  `${size} ${mtimeMs} ${ctimeMs} ${ino}`;

/** It looks at each path once, so make one for each look at the folder. */
export class DiskReader {
  private readonly seen = new Map<string, Stats | Error | undefined>();

  constructor(readonly root: string) {}

  /** Undefined where there is nothing, and an error where that cannot be told. */
  stat(path: string): Stats | Error | undefined {
    if (!this.seen.has(path)) this.seen.set(path, this.statAfresh(path));
    return this.seen.get(path);
  }

  /** Of paths that lead to one file, as after a rename that changed only letter case, all but its own count as absent. */
  tellApart(paths: Iterable<string>): this {
    for (const twins of twinsAmong(paths)) {
      const others = twins.filter((path) => !isSpelledSo(this.root, path));
      if (others.length < twins.length) for (const path of others) this.seen.set(path, undefined);
    }
    return this;
  }

  /** Of a file or link. */
  fileStat(path: string): Stats | undefined {
    const stats = this.stat(path);
    return !(stats instanceof Error) && (stats?.isFile() || stats?.isSymbolicLink()) ? stats : undefined;
  }

  isFolder(path: string): boolean {
    return this.folderPermissions(path) !== undefined;
  }

  folderPermissions(path: string): number | undefined {
    const stats = this.stat(path);
    return stats instanceof Error || !stats?.isDirectory() ? undefined : permissionsIn(stats);
  }

  /** By path, the permissions of the folders on the way to a path, itself too if it is one. */
  foldersOn(path: string): [path: string, permissions: number][] {
    const above = path.includes('/') ? this.foldersOn(parentOf(path)) : [];
    const permissions = this.folderPermissions(path);
    return permissions === undefined ? above : [...above, [path, permissions]];
  }

  /** When a file was last changed. For one that is gone, the latest that can be. */
  changedAt(path: string): number {
    const stats = this.fileStat(path) ?? this.stat(this.foldersOn(parentOf(path)).at(-1)?.[0] ?? '');
    return stats instanceof Error || !stats ? Infinity : stats.ctimeMs;
  }

  /** Puts the content in `blobs`. A folder is no file. */
  async read(path: string, blobs: Pick<Blobs, 'put'>): Promise<FileState> {
    const [found, stats] = [this.stat(path), this.fileStat(path)];
    if (found instanceof Error) return unreadable(found);
    if (!stats) return ABSENT;
    const access = accessOf(stats);
    const unread = (state: FileState): FileState => ({ ...state, ...access, stamp: stampOf(stats) });
    if (stats.size > LIMITS.attachmentBytes) return unread(unknownBecause(OVER_LIMIT));
    const file = onDisk(this.root, path);
    const bytes = await (access.mode === 'link' ? readlink(file, 'buffer') : readFile(file)).catch(
      (error: unknown) => (isAbsent(error) ? ABSENT : unread(unreadable(error))),
    );
    return Buffer.isBuffer(bytes) ? { content: await blobs.put(bytes), ...access } : bytes;
  }

  private statAfresh(path: string): Stats | Error | undefined {
    if (path.includes('/') && !this.isFolder(parentOf(path))) {
      const above = this.stat(parentOf(path));
      return above instanceof Error ? above : undefined;
    }
    try {
      return lstatSync(onDisk(this.root, path || '.'), { throwIfNoEntry: false });
    } catch (error) {
      return isAbsent(error) ? undefined : (error as Error);
    }
  }
}

export const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');

const unreadable = (error: unknown): FileState => unknownBecause(`it could not be read (${causeOf(error)})`);
