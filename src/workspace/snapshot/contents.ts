// The files of a snapshot. What it does not list, its commits give.
import { join } from 'node:path';
import pMap from 'p-map';
import { type Blobs, FILES_AT_ONCE } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange, FileState } from '../../tree/entries';
import { causeOf } from '../../tree/errors';
import { ABSENT, changeBetween, changesNothing, unknownBecause } from '../../tree/file-change';
import { enclosing, isListedAlike, isSkipped, type Snapshot } from '../../tree/snapshot';
import { OVER_LIMIT } from '../disk-reader';
import { asItStood, checkedOut, type CommittedFile, filesIn, pathsBetween } from '../git/committed';
import { isRepository } from '../git/layout';
import { indexedSizes } from '../git/tracked';
import { USUAL_FOR_FOLDERS } from '../permissions';

export const SKIPPED = 'git ignores it, or was told not to see it, so it was not recorded';
export const REPOSITORY_GONE = 'the repository that held it is gone';
const CONVERTED = 'git changes it as it commits it, with a filter, so its bytes on disk are not known';

export const fromRoot = (repository: string, path: string): string =>
  repository ? `${repository}/${path}` : path;

/** Reads with the git of a folder, which must be trusted. */
export class SnapshotContents {
  constructor(
    readonly root: string,
    /** Where what is read goes. */
    readonly blobs: Blobs,
    /** The copy of a repository's index that knows best how large its files were. */
    private readonly indexOf: (repository: string) => string | undefined = () => undefined,
  ) {}

  async statesIn(snapshot: Snapshot, paths: Iterable<string>): Promise<Map<string, FileState>> {
    const states = new Map<string, FileState>();
    const unlisted: string[] = [];
    for (const path of paths) {
      const state =
        snapshot.files.get(path) ?? (isSkipped(snapshot, path) ? unknownBecause(SKIPPED) : undefined);
      if (state) states.set(path, state);
      else unlisted.push(path);
    }
    for (const [repository = '', inside] of groupBy(unlisted, (path) =>
      enclosing(snapshot.repositories, path),
    )) {
      const commit = snapshot.repositories.get(repository)?.commit ?? null;
      for (const [path, state] of await this.committed(repository, commit, inside)) states.set(path, state);
    }
    for (const [path, state] of snapshot.folders.size > 0 ? states : [])
      if (state.content !== null) states.set(path, { ...state, folders: foldersAbove(snapshot, path) });
    return states;
  }

  /** Paths are from the root. */
  async committed(
    repository: string,
    commit: string | null,
    paths: string[],
  ): Promise<Map<string, FileState>> {
    const all = (state: FileState): Map<string, FileState> => new Map(paths.map((path) => [path, state]));
    if (commit === null || paths.length === 0) return all(ABSENT);
    const folder = join(this.root, repository);
    if (repository && !isRepository(folder)) return all(unknownBecause(REPOSITORY_GONE));

    const inside = paths.map((path) => path.slice(fromRoot(repository, '').length));
    const sizes = indexedSizes(folder, inside, this.indexOf(repository)).catch(() => undefined);
    const files = await filesIn(folder, commit, inside).catch(() => undefined);
    if (!files)
      return all(unknownBecause(`git no longer has the commit ${commit.slice(0, 7)}, which held it`));
    const states = all(ABSENT);
    if (files.length === 0) return states;

    const keep = async ([{ id, path, mode }, bytes]: [CommittedFile, Buffer | undefined]): Promise<void> => {
      const stood = bytes && asItStood(bytes, (await sizes)?.get(`${id} ${path}`));
      const state = stood
        ? { content: await this.blobs.put(stood) }
        : unknownBecause(bytes ? CONVERTED : OVER_LIMIT);
      states.set(fromRoot(repository, path), { ...state, mode });
    };
    try {
      await pMap(checkedOut(folder, files), keep, { concurrency: FILES_AT_ONCE });
    } catch (error) {
      for (const path of files.map((file) => fromRoot(repository, file.path)))
        if (states.get(path) === ABSENT) states.set(path, unknownBecause(causeOf(error)));
    }
    return states;
  }

  /** All that a snapshot's commits hold, as far as git still has those. */
  async committedPaths({ repositories }: Snapshot): Promise<string[]> {
    const lists = [...repositories.values()].map(async ({ path, commit }) =>
      (await pathsBetween(join(this.root, path), null, commit).catch(() => [])).map((it) =>
        fromRoot(path, it),
      ),
    );
    return (await Promise.all(lists)).flat();
  }

  /** The paths at which two snapshots may differ. It throws where git has lost a commit. */
  async pathsBetween(from: Snapshot, to: Snapshot): Promise<Set<string>> {
    const listed = [...from.files.keys(), ...to.files.keys()];
    const paths = listed.filter((path) => !isListedAlike(from.files.get(path), to.files.get(path)));
    for (const repository of new Set([...from.repositories.keys(), ...to.repositories.keys()])) {
      const [a = null, b = null] = [from, to].map(({ repositories }) => repositories.get(repository)?.commit);
      const folder = join(this.root, repository);
      if (repository && !isRepository(folder)) continue;
      for (const path of await pathsBetween(folder, a, b)) paths.push(fromRoot(repository, path));
    }
    return new Set(paths.filter((path) => !isSkipped(from, path) && !isSkipped(to, path)).sort());
  }

  async changesBetween(from: Snapshot, to: Snapshot, paths?: Set<string>): Promise<FileChange[]> {
    paths ??= await this.pathsBetween(from, to);
    const [before, after] = await Promise.all([this.statesIn(from, paths), this.statesIn(to, paths)]);
    return [...paths]
      .map((path) => changeBetween(path, before.get(path) ?? ABSENT, after.get(path) ?? ABSENT))
      .filter((change) => !changesNothing(change));
  }
}

function foldersAbove({ folders }: Snapshot, path: string): number[] | undefined {
  const parts = path.split('/').slice(0, -1);
  const permissions = parts.map((_, depth) => folders.get(parts.slice(0, depth + 1).join('/')));
  return permissions.some((it) => it !== undefined)
    ? permissions.map((it) => it ?? USUAL_FOR_FOLDERS)
    : undefined;
}
