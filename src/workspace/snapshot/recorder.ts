// Takes snapshots of one folder, and says what changed between them. The folder must be one that the user trusts.
import { realpathSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import { type Blobs, FILES_AT_ONCE, MemoryBlobs, StoredBlobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import { Pace } from '../../store/pace';
import type { FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { UNKNOWN } from '../../tree/file-change';
import { LIMITS } from '../../tree/limits';
import { emptySnapshot, isSkipped, parentOf, type Snapshot } from '../../tree/snapshot';
import { DiskReader, stampOf } from '../disk-reader';
import { pathsBetween } from '../git/committed';
import { isRepository } from '../git/layout';
import { type GitMoves, movesBetween } from '../git/moves';
import { RENAMES, renamesIn } from '../git/renames';
import { git } from '../git/run';
import { pathWithin, real } from '../paths';
import { accessOf, USUAL_FOR_FOLDERS } from '../permissions';
import { FolderCache } from './cache';
import { compare, type Comparison, type Interval, isOlderThanTurn, NO_CHANGES } from './compare';
import { fromRoot, SnapshotContents } from './contents';
import { checkCount, FolderSurvey } from './survey';

export interface Observation extends Comparison {
  snapshot: Snapshot;
  /** When it was begun. */
  time: number;
  /** Why git could not be asked, so that the folder was read as one without it. */
  refusal: string | undefined;
  changedAt(path: string): number;
}

/** Some file systems keep times only this exactly, so a younger file may change and keep its stamp. */
const SETTLED_MS = 2000;
/** More folders than this with other permissions than a new one gets were made under another umask. */
const MOST_UNUSUAL = 200;
/** More committed files than this that become ignored at once were installed or built. */
const MOST_GIVEN_UP = 200;

export class Recorder {
  readonly root: string;
  /** Paths that are never recorded. It begins with Coppice's own files, where they lie in the folder. */
  readonly leftOut: Set<string>;
  private readonly cache: FolderCache;

  constructor(
    home: Home,
    folder: string,
    readonly blobs: Blobs = new StoredBlobs(home),
  ) {
    const root = (this.root = realpathSync.native(folder));
    // It holds keys and passwords, which nothing there says to ignore.
    if (pathWithin(root, real(homedir())) !== undefined && !isRepository(root))
      throw new CoppiceError('a whole home folder is never recorded');
    const store = pathWithin(root, real(home.root));
    const own = store ? [store] : store === '' ? home.ownPaths.map((it) => pathWithin(home.root, it)) : [];
    this.leftOut = new Set(own.filter((it) => it !== undefined));
    this.cache = new FolderCache(home, root);
  }

  /** `begun` is the output of a `git status` that was started already. */
  async take(interval?: Interval, begun?: Promise<string | undefined>): Promise<Observation> {
    const [time, disk] = [Date.now(), new DiskReader(this.root)];
    const { base = emptySnapshot(), turnBegan } = interval ?? {};
    // What was not recorded when a turn began is none of its work, even if it comes into sight.
    const survey = new FolderSurvey(disk, this.cache, [
      ...this.leftOut,
      ...(turnBegan === undefined ? [] : base.skipped),
    ]);
    // While git works, since those that were listed last time will be again.
    const [, cached] = await Promise.all([survey.run(begun), this.cachedStates(disk, base.files.keys())]);
    if (turnBegan !== undefined && base.repositories.has('') && !survey.repositories.has(''))
      throw new CoppiceError('git can no longer read the repository');

    const moves = new Map<string, GitMoves>();
    // A file that has been listed stays so. Its bytes then outlast its commit, and any conversion by git.
    const paths = new Set([...survey.paths, ...survey.givenUp, ...base.files.keys()]);
    for (const [path, now] of interval ? survey.repositories : []) {
      const [folder, before] = [join(this.root, path), base.repositories.get(path)];
      const moved = await movesBetween(folder, before, now, {
        commands: interval?.commands ?? '',
        since: interval?.since ?? 0,
      });
      moves.set(path, moved);
      for (const it of await committedPaths(folder, moved)) paths.add(fromRoot(path, it));
    }

    // Until it is known where a file came from, its content stays in memory.
    const held = new MemoryBlobs(this.blobs);
    const blobsFor = (stats: Stats | undefined): Blobs =>
      isOlderThanTurn(stats, turnBegan) ? held : this.blobs;
    const staysRecorded = stayingRecorded(interval, survey);
    const listed = [...paths].filter((path) => !isSkipped(survey, path) || staysRecorded(path));
    for (const path of listed) survey.skipped.delete(path);
    const files = await this.read(disk.tellApart(listed), listed, cached, blobsFor);
    const { repositories, skipped } = survey;
    const snapshot = { repositories, skipped, files, folders: unusualFolders(disk, survey, listed) };

    const contents = new SnapshotContents(this.root, held, (repository) =>
      this.cache.earlierIndexOf(repository),
    );
    const found = interval
      ? await compare({ ...interval, snapshot, moves, contents, disk, survey })
      : NO_CHANGES;
    for (const [path, { content }] of files)
      if (content === null && !survey.paths.has(path)) files.delete(path);
    const changes = [...found.changes, ...found.user, ...found.others];
    await held.keep([
      ...changes.flatMap((it) => [it.before, it.after]),
      ...[...files.values()].map((it) => it.content),
    ]);
    if (this.blobs instanceof StoredBlobs) await this.cache.save((path) => files.has(path));
    return { ...found, snapshot, time, refusal: survey.refusal, changedAt: (path) => disk.changedAt(path) };
  }

  /** Of the files that still have the stamp with which they were read. */
  private async cachedStates(disk: DiskReader, paths: Iterable<string>): Promise<Map<string, FileState>> {
    await this.cache.load();
    const [states, pace] = [new Map<string, FileState>(), new Pace()];
    for (const path of paths) {
      const stats = disk.fileStat(path);
      const content = stats && this.cache.blobOf(path, stampOf(stats));
      if (content) states.set(path, { content, ...accessOf(stats) });
      if (pace.isDue) await pace.pause();
    }
    return states;
  }

  private async read(
    disk: DiskReader,
    paths: string[],
    cached: Map<string, FileState>,
    blobsFor: (stats: Stats | undefined) => Blobs,
  ): Promise<Map<string, FileState>> {
    const others = await this.cachedStates(
      disk,
      paths.filter((path) => !cached.has(path)),
    );
    const files = new Map<string, FileState>();
    const unread: string[] = [];
    let bytes = 0;
    for (const path of paths) {
      const stats = disk.fileStat(path);
      const state = stats && (cached.get(path) ?? others.get(path));
      if (state) files.set(path, state);
      else unread.push(path);
      if (!state && stats && stats.size <= LIMITS.attachmentBytes) bytes += stats.size;
    }
    checkCount(unread.length, bytes);

    const read = async (path: string): Promise<[string, FileState]> => {
      const stats = disk.fileStat(path);
      const state = await disk.read(path, blobsFor(stats));
      const isSettled = stats && Date.now() - stats.ctimeMs > SETTLED_MS;
      if (isSettled && state.content && state.content !== UNKNOWN)
        this.cache.noteBlob(path, stampOf(stats), state.content);
      return [path, state];
    };
    for (const [path, state] of await pMap(unread, read, { concurrency: FILES_AT_ONCE }))
      files.set(path, state);
    return files;
  }
}

/** What was recorded when a turn began stays so to its end, even if the turn has git ignore it. */
function stayingRecorded(
  interval: Interval | undefined,
  { disk, givenUp }: FolderSurvey,
): (path: string) => boolean {
  if (interval?.turnBegan === undefined) return () => false;
  const { base, turnEnded = Infinity } = interval;
  return (path) => {
    const listed = base.files.get(path);
    const wasRecorded = listed
      ? listed.content !== null
      : !isSkipped(base, path) && givenUp.size <= MOST_GIVEN_UP;
    return wasRecorded && disk.changedAt(path) <= turnEnded;
  };
}

/** The files of the commits that were made here, also under the names that a pull has given them since. */
async function committedPaths(folder: string, { own, incoming }: GitMoves): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const { from, to } of own)
    for (const path of await pathsBetween(folder, from, to).catch(() => [])) paths.add(path);
  for (const { from, to } of paths.size > 0 ? incoming : []) {
    const output =
      from && to && (await git(folder, ['diff-tree', '--relative', ...RENAMES, from, to]).catch(() => ''));
    for (const [old, name] of renamesIn(output ?? '')) if (paths.has(old)) paths.add(name);
  }
  return paths;
}

function unusualFolders(disk: DiskReader, survey: FolderSurvey, paths: string[]): Map<string, number> {
  const folders = new Set([...survey.folders, ...paths.map(parentOf)]);
  for (const path of folders) folders.add(parentOf(path));
  const permissionsOf = (path: string): number => disk.folderPermissions(path) ?? USUAL_FOR_FOLDERS;
  const unusual = [...folders].filter((path) => path && permissionsOf(path) !== USUAL_FOR_FOLDERS);
  return new Map(unusual.length > MOST_UNUSUAL ? [] : unusual.sort().map((it) => [it, permissionsOf(it)]));
}
