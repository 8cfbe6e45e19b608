// Which files of a folder its commits do not give. In a folder with no git, that is all of them.
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { RepositoryState } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { megabytes } from '../../tree/limits';
import { isSkipped, parentOf } from '../../tree/snapshot';
import { grouped } from '../../tree/text';
import { decodePaths, onDisk } from '../byte-paths';
import type { DiskReader } from '../disk-reader';
import { IgnoreRules } from '../git/ignore-rules';
import { commonFolderOf, isRepository, repositoryAround } from '../git/layout';
import { statusOf } from '../git/status';
import type { Tracked } from '../git/tracked';
import { accessOf } from '../permissions';
import type { FolderCache } from './cache';

/** Of files that git has no copy of. docs/journal.md has these for users. */
const MOST = { files: 20_000, bytes: 1024 * 1024 * 1024 };
/** More files than this with other permissions than a new one gets were made under another umask. */
const MOST_UNUSUAL = 200;

/** A folder with no git has rarely been told to ignore it. */
export const INSTALLED = 'node_modules';

export function checkCount(files: number, bytes = 0): void {
  if (files <= MOST.files && bytes <= MOST.bytes) return;
  throw new CoppiceError(
    `more than ${grouped(MOST.files)} files or ${megabytes(MOST.bytes)} are neither committed nor ignored`,
  );
}

/** Paths are from the root, which is the empty path. */
export class FolderSurvey {
  readonly repositories = new Map<string, RepositoryState>();
  readonly paths = new Set<string>();
  readonly skipped: Set<string>;
  /** Files of the commit that are skipped now, as after `git rm --cached`. */
  readonly givenUp = new Set<string>();
  /** By repository: what is known of the permissions of files that are not among `paths`. */
  readonly sight = new Map<string, { executableBit: boolean; permissions: boolean }>();
  /** The folders that hold committed files, where those were few enough to look at. */
  readonly folders = new Set<string>();
  /** Why git could not be asked. */
  refusal: string | undefined;

  constructor(
    readonly disk: DiskReader,
    private readonly cache: FolderCache,
    skipped: Iterable<string>,
  ) {
    this.skipped = new Set(skipped);
  }

  /** `begun` is as for `statusOf`. */
  async run(begun?: Promise<string | undefined>): Promise<void> {
    const { root } = this.disk;
    if (!repositoryAround(root) || !(await this.askGit('', begun))) await this.walk('');
  }

  /** False where git has nothing to say. */
  private async askGit(folder: string, begun?: Promise<string | undefined>): Promise<boolean> {
    const absolute = join(this.disk.root, folder);
    const answers = await Promise.all([statusOf(absolute, begun), this.cache.trackedIn(folder)]).catch(
      (error: unknown) => void (this.refusal ??= causeOf(error)),
    );
    if (!answers) return false;
    const [{ differing, nested, ignored, ...state }, tracked] = answers;
    if (ignored.includes('') || nested.includes('')) return false;
    this.repositories.set(folder, { path: folder, ...state });
    const fromRoot = (paths: string[]): string[] =>
      paths.map((path) => (folder ? `${folder}/${path}` : path));

    for (const path of fromRoot([...ignored, ...tracked.hidden])) this.skipped.add(path);
    const unusual = this.withUnusualPermissions(folder, tracked, tracked.all && fromRoot(tracked.all));
    for (const path of [...fromRoot([...differing, ...tracked.stripped]), ...unusual])
      (isSkipped(this, path) ? this.givenUp : this.paths).add(path);
    checkCount(this.paths.size);
    for (const path of fromRoot([...nested, ...tracked.submodules]))
      if (!isSkipped(this, path) && this.disk.isFolder(path)) await this.enter(path);
    return true;
  }

  private withUnusualPermissions(folder: string, { seesExecutableBit }: Tracked, all?: string[]): string[] {
    const unusual = (all ?? []).filter((path) => {
      this.folders.add(parentOf(path));
      const stats = this.disk.fileStat(path);
      return stats && accessOf(stats).permissions !== undefined;
    });
    const permissions = all !== undefined && unusual.length <= MOST_UNUSUAL;
    this.sight.set(folder, { executableBit: seesExecutableBit, permissions });
    return permissions ? unusual : [];
  }

  private async enter(folder: string, rules?: IgnoreRules): Promise<void> {
    const absolute = join(this.disk.root, folder);
    if (!isRepository(absolute)) return this.walk(folder, rules);
    const around = repositoryAround(join(absolute, '..'));
    // Another worktree of the same repository is where another task goes on.
    if (around && commonFolderOf(around) === commonFolderOf(absolute)) this.skipped.add(folder);
    else if (!(await this.askGit(folder))) await this.walk(folder);
  }

  private async walk(folder: string, rules = IgnoreRules.of(join(this.disk.root, folder))): Promise<void> {
    const { root } = this.disk;
    // What a folder that cannot be read holds is unknown, and must not pass for absent.
    const names = await readdir(onDisk(root, folder), 'buffer').catch((error: unknown) => {
      if (!folder) throw error;
      this.skipped.add(folder);
      return [];
    });
    for (const name of names.map(decodePaths)) {
      const path = posix.join(folder, name);
      if (name === '.git' || this.skipped.has(path)) continue;
      const isFolder = this.disk.isFolder(path);
      if (name === INSTALLED || rules.ignores(join(root, path), isFolder)) this.skipped.add(path);
      else if (isFolder) await this.enter(path, rules);
      else checkCount(this.paths.add(path).size);
    }
  }
}
