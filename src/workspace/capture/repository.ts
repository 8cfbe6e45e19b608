import { relative, sep } from 'node:path';
import type { FileMode } from '../../tree/entries';
import { git, repositoryAround } from './git';

/** A file in a commit, or a submodule, whose id is that of its own commit. */
export interface Committed {
  id: string;
  mode: FileMode | 'repository';
}

export interface Status {
  head: string | null;
  /** What differs from `head`, with what that holds. `mode` is the one that git sees on disk. */
  differing: Map<string, { committed: Committed | null; mode?: Committed['mode'] }>;
  /** Folders that are repositories of their own, and may have changed. */
  nested: string[];
  /** Files and whole folders. The empty path says that the folder itself is ignored. */
  ignored: string[];
}

const MODES: Record<string, Committed['mode']> = {
  100644: 'file',
  100755: 'executable',
  120000: 'link',
  160000: 'repository',
};
export const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignored=matching', '--ignore-submodules=none'],
];
/** By a line's first letter, how many fields stand before its path. */
const FIELDS: Record<string, number> = { 1: 8, u: 10, '?': 1, '!': 1 };
/** More paths than this may not fit on a command line. */
const MOST_PATHS_NAMED = 50;

const committedAs = (mode = '', id = ''): Committed | null =>
  MODES[mode] ? { id, mode: MODES[mode] } : null;

/** By folder, a way to the output of a `STATUS` that was started already. It serves once, unless it has failed. */
export const headStarts = new Map<string, () => Promise<string | undefined>>();

/** The part of a repository that lies in a folder. Paths are from that folder. */
export class Repository {
  /** From the repository's top to the folder, with a closing slash. */
  readonly prefix: string;

  constructor(readonly folder: string) {
    const below = relative(repositoryAround(folder) ?? folder, folder);
    this.prefix = below && `${below.split(sep).join('/')}/`;
  }

  async status(): Promise<Status> {
    const early = headStarts.get(this.folder)?.();
    headStarts.delete(this.folder);
    const output =
      (await early) ?? (await git(this.folder, [...STATUS, ...(this.prefix ? ['--', '.'] : [])]));
    const status: Status = { head: null, differing: new Map(), nested: [], ignored: [] };
    for (const line of output.split('\0')) {
      const fields = line.split(' ');
      const [kind = '', name, value] = fields;
      if (kind === '#' && name === 'branch.oid' && value !== '(initial)') status.head = value ?? null;
      if (!FIELDS[kind]) continue;

      const path = fields.slice(FIELDS[kind]).join(' ').slice(this.prefix.length).replace(/\/$/, '');
      if (kind === '!') status.ignored.push(path);
      else if (line.endsWith('/')) status.nested.push(path);
      else if (kind === '?') status.differing.set(path, status.differing.get(path) ?? { committed: null });
      else {
        // In a conflict, the second stage is the commit's.
        const [mode, id, onDisk = ''] = (kind === 'u' ? [4, 8, 6] : [3, 6, 5]).map((at) => fields[at]);
        status.differing.set(path, { committed: committedAs(mode, id), mode: MODES[onDisk] });
        if (MODES[onDisk] === 'repository') status.nested.push(path);
      }
    }
    return status;
  }

  /** The paths in which two commits differ, each with what both hold. Null is the time before the first. */
  async between(from: string | null, to: string | null): Promise<Map<string, (Committed | null)[]>> {
    if (from === to) return new Map();
    const idOf = async (commit: string | null): Promise<string> =>
      commit ?? (await git(this.folder, ['hash-object', '-t', 'tree', '--stdin'])).trim();
    const options = ['-r', '-z', '--no-renames', '--relative', '--ignore-submodules=none'];
    const output = await git(this.folder, ['diff-tree', ...options, await idOf(from), await idOf(to)]);
    return new Map(
      [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
        ([, oldMode, newMode, oldId, newId, path = '']) => [
          path,
          [committedAs(oldMode, oldId), committedAs(newMode, newId)],
        ],
      ),
    );
  }

  /** By `ID PATH`, the size that each file had on disk when git last took it into the index. */
  async indexedSizes(paths: string[]): Promise<Map<string, number>> {
    const named = paths.length > MOST_PATHS_NAMED ? [] : paths;
    const output = await git(this.folder, ['ls-files', '-z', '--stage', '--debug', '--', ...named]);
    const entries = output.matchAll(/^\d+ (\w+) \d\t([^\0]+)\0[^\0]*?size: (\d+)/gm);
    return new Map([...entries].map(([, id, path, size]) => [`${id} ${path}`, Number(size)]));
  }
}
