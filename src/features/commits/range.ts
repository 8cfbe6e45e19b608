// What a range of commits changes, and the turns that had a part in it.
import { CoppiceError } from '../../tree/errors';
import type { SafeGit } from '../../workspace/git/safe-git';
import { type LoggedCommit, logOf, type ProjectTurn, type ProjectWork } from './log';
import { Matcher } from './matcher';
import { PATCH_OPTIONS, patchesIn } from './patches';

export interface RangeFacts {
  commits: LoggedCommit[];
  /** A binary file has no counts. */
  files: { path: string; from?: string; added?: number; removed?: number }[];
  /** Those whose lines are in the range's diff, and those that were given up or written over on the way. */
  surviving: ProjectTurn[];
  dropped: ProjectTurn[];
}

/** A rename has an empty path, and then its two names. */
const LINE_COUNTS = /([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g;
const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'HEAD~'];

export async function rangeFacts(project: ProjectWork, given: string | undefined): Promise<RangeFacts> {
  const { git, matcher, turns } = project;
  // One revision stands for all that has come since, as the base of a pull request does.
  const range =
    given === undefined
      ? await usualRange(git)
      : /\.\.|\^[!-]/.test(given)
        ? given.replace('...', '..')
        : `${given}..HEAD`;
  const commits = (await logOf(project, range)).reverse();
  const [first, last] = [commits[0], commits.at(-1)];
  if (!first || !last) throw new CoppiceError(`There is no commit in ${range}.`);

  const ends = [await baseOf(git, range, last.commit), last.commit];
  const counts = await git.bytes(['diff-tree', '-r', '-z', '--numstat', '--find-renames', ...ends]);
  const files = [...counts.toString().matchAll(LINE_COUNTS)].map(([, added, removed, from, path = '']) => ({
    path,
    from,
    ...(added !== '-' && { added: Number(added), removed: Number(removed) }),
  }));

  const inCommits = new Set(commits.flatMap((it) => it.turns));
  const surviving: ProjectTurn[] = [];
  const diff = git.output(['-c', 'core.quotePath=false', 'diff-tree', '-r', ...PATCH_OPTIONS, ...ends]);
  for await (const { files } of patchesIn(diff, matcher.knows))
    surviving.push(
      ...new Matcher([...inCommits]).turnsBehind({
        ...last,
        authoredAt: first.authoredAt,
        commit: '',
        files,
      }),
    );

  const [sessionIds, began] = [
    new Set(surviving.map((it) => it.sessionId)),
    // After a rebase, the base is younger than the work.
    Math.min(await timeOf(git, ends[0] ?? ''), ...surviving.map(({ time }) => time)),
  ];
  const wasTried = ({ sessionId, discarded, isTransfer, files, time }: ProjectTurn): boolean =>
    sessionIds.has(sessionId) &&
    !!discarded &&
    !isTransfer &&
    files.length > 0 &&
    time >= began &&
    time <= last.committedAt;
  const dropped = turns.filter((it) => !surviving.includes(it) && (inCommits.has(it) || wasTried(it)));
  return { commits, files, surviving, dropped: dropped.sort((a, b) => a.time - b.time) };
}

const ask = async (git: SafeGit, ...args: string[]): Promise<string> =>
  (await git.bytes(args).catch(() => '')).toString().trim();

async function usualRange(git: SafeGit): Promise<string> {
  for (const base of MAIN_BRANCHES)
    if (Number(await ask(git, 'rev-list', '--count', `${base}..HEAD`, '--')) > 0) return `${base}..HEAD`;
  return 'HEAD^!';
}

/** Where the range parts from what it leaves out, or the empty tree. */
async function baseOf(git: SafeGit, range: string, end: string): Promise<string> {
  const excluded = (await ask(git, 'rev-parse', range)).match(/(?<=\^)\w+/g);
  return (
    (excluded && (await ask(git, 'merge-base', end, ...excluded))) ||
    ask(git, 'hash-object', '-t', 'tree', '--stdin')
  );
}

const timeOf = async (git: SafeGit, commit: string): Promise<number> =>
  Number(await ask(git, 'log', '-1', '--format=%at', `${commit}^{commit}`, '--')) * 1000;
