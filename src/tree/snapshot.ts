// A folder at one moment, and the listing that says how it differs from an earlier one.
import { ifAny } from './collections';
import type { FileState, RepositoryState, SnapshotListing } from './entries';

/** Paths are from the folder, which is the empty path. */
export interface Snapshot {
  repositories: Map<string, RepositoryState>;
  /** Those whose permissions are not what a new folder gets. */
  folders: Map<string, number>;
  /** Those that the commits do not give. */
  files: Map<string, FileState>;
  /** Files and whole folders that are not recorded. */
  skipped: Set<string>;
}

export const emptySnapshot = (): Snapshot => ({
  repositories: new Map(),
  folders: new Map(),
  files: new Map(),
  skipped: new Set(),
});

/** The nearest of these folders, or files, that a path is or lies in. */
export function enclosing(paths: { has(path: string): boolean }, path: string): string | undefined {
  for (let above = path; ; above = parentOf(above)) {
    if (paths.has(above)) return above;
    if (above === '') return undefined;
  }
}

export const isSkipped = ({ skipped }: Pick<Snapshot, 'skipped'>, path: string): boolean =>
  skipped.size > 0 && enclosing(skipped, path) !== undefined;

export const isListedAlike = (a: FileState | undefined, b: FileState | undefined): boolean =>
  a?.content === b?.content &&
  a?.mode === b?.mode &&
  a?.permissions === b?.permissions &&
  a?.stamp === b?.stamp;

export function listingOf(now: Snapshot, base = emptySnapshot()): SnapshotListing {
  const ifChanged = <Item>(items: Item[], earlier: Item[]): Item[] | undefined =>
    JSON.stringify(items) === JSON.stringify(earlier) ? undefined : items;
  const files = [...now.files].filter(([path, state]) => !isListedAlike(state, base.files.get(path)));
  return {
    repositories: ifChanged([...now.repositories.values()], [...base.repositories.values()]),
    folders: ifChanged([...now.folders], [...base.folders]),
    files: ifAny(files.map(([path, state]) => ({ path, ...state }))),
    skipped: ifAny([...now.skipped].filter((path) => !base.skipped.has(path))),
    dropped: ifAny([
      ...[...base.files.keys()].filter((path) => !now.files.has(path)),
      ...[...base.skipped].filter((path) => !now.skipped.has(path)),
    ]),
  };
}

/** `listings` come oldest first, each the difference from the one before. */
export function snapshotFrom(listings: SnapshotListing[], base = emptySnapshot()): Snapshot {
  const snapshot = { ...base, files: new Map(base.files), skipped: new Set(base.skipped) };
  for (const { repositories, folders, files = [], skipped = [], dropped = [] } of listings) {
    if (repositories) snapshot.repositories = new Map(repositories.map((it) => [it.path, it]));
    if (folders) snapshot.folders = new Map(folders);
    for (const path of dropped) if (!snapshot.files.delete(path)) snapshot.skipped.delete(path);
    for (const { path, ...state } of files) snapshot.files.set(path, state);
    for (const path of skipped) snapshot.skipped.add(path);
  }
  return snapshot;
}

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
