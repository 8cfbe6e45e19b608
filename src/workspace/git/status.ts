// What differs from the commit, in the part of a repository that lies in a folder. Paths are from that folder.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RepositoryState } from '../../tree/entries';
import { commonFolderOf, gitFolderOf, prefixOf, readGitFile, reflogOf, repositoryAround } from './layout';
import { git } from './run';
import { settingsOf, withoutFilters } from './settings';

export interface Status extends Omit<RepositoryState, 'path'> {
  differing: string[];
  /** Folders that are repositories of their own, and no submodules. */
  nested: string[];
  /** Files and whole folders. The empty path says that the folder itself is ignored. */
  ignored: string[];
}

export const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty'],
];
/** A changed, unmerged, untracked or ignored path, after the fields that its kind of line has. A folder ends in a slash. */
const PATH_LINE = /(?<=^|\0)(?:1(?: \S+){7}|u(?: \S+){9}|\?|(!)) ([^\0]*[^\0/])(\/?)\0/g;
const MOST_STASHES = 3;

/** `begun` is the output of a `STATUS` that was started already, unless that has failed. */
export async function statusOf(folder: string, begun?: Promise<string | undefined>): Promise<Status> {
  const [top, prefix] = [repositoryAround(folder) ?? folder, prefixOf(folder)];
  const asked = [...STATUS, ...(prefix ? ['--', '.'] : [])];
  // A filter fails where its program or its key is missing. Its files then count as changed, and are read.
  const ask = (): Promise<string> =>
    git(folder, asked).catch(async () =>
      git(folder, [...withoutFilters(await settingsOf(folder)), ...asked]),
    );
  const [output, stashes] = await Promise.all([begun?.then((it) => it ?? ask()) ?? ask(), stashesOf(top)]);

  const status: Status = {
    commit: /(?<=^|\0)# branch\.oid (\w+)/.exec(output)?.[1] ?? null,
    reflog: statSync(reflogOf(top), { throwIfNoEntry: false })?.size,
    differing: [],
    nested: [],
    ignored: [],
  };
  const branch = /\0# branch\.head (?!\(detached\))([^\0]+)/.exec(output)?.[1];
  if (branch) status.branch = branch;
  for (const line of output.matchAll(PATH_LINE))
    status[line[1] ? 'ignored' : line[3] ? 'nested' : 'differing'].push(line[2]?.slice(prefix.length) ?? '');
  const merging = [...mergesUnderWay(top).keys()];
  return { ...status, ...(stashes.length > 0 && { stashes }), ...(merging.length > 0 && { merging }) };
}

async function stashesOf(top: string): Promise<string[]> {
  if (!['logs/refs/stash', 'reftable'].some((name) => existsSync(join(commonFolderOf(top), name)))) return [];
  const asked = ['rev-list', '--walk-reflogs', `--max-count=${MOST_STASHES}`, 'refs/stash', '--'];
  return (await git(top, asked).catch(() => '')).match(/\w+/g) ?? [];
}

/** Commits whose changes git has put in the folder but not committed: the whole branch, or the commit alone. */
export function mergesUnderWay(top: string): Map<string, 'branch' | 'commit'> {
  const kinds = {
    MERGE_HEAD: 'branch',
    SQUASH_MSG: 'branch',
    CHERRY_PICK_HEAD: 'commit',
    REBASE_HEAD: 'commit',
  } as const;
  const isRebasing = ['rebase-merge', 'rebase-apply'].some((name) =>
    existsSync(join(gitFolderOf(top), name)),
  );
  return new Map(
    Object.entries(kinds).flatMap(([name, kind]) => {
      // Git may leave it behind when a rebase is over.
      if (name === 'REBASE_HEAD' && !isRebasing) return [];
      const id = /\b[0-9a-f]{40,64}\b/.exec(readGitFile(join(gitFolderOf(top), name)))?.[0];
      return id ? [[id, kind] as const] : [];
    }),
  );
}

/** Undefined on no branch, and in no repository. */
export async function branchOf(folder: string): Promise<string | undefined> {
  return (await git(folder, ['symbolic-ref', '--short', '-q', 'HEAD']).catch(() => '')).trim() || undefined;
}

export async function branchesIn(folder: string): Promise<string[]> {
  const said = await git(folder, ['for-each-ref', '--format=%(refname:short)', 'refs/heads']).catch(() => '');
  return said.split('\n').filter(Boolean);
}
