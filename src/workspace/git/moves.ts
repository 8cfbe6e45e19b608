// What git did in a repository between two snapshots: what it brought into the folder, and what was committed there.
import { readFile } from 'node:fs/promises';
import { without } from '../../tree/collections';
import type { RepositoryState } from '../../tree/entries';
import { count, previewOf } from '../../tree/text';
import { reflogOf, repositoryAround } from './layout';
import { git } from './run';
import { mergesUnderWay } from './status';

/** The difference of two commits. Null is the time before the first. */
export interface Range {
  from: string | null;
  to: string | null;
}

export interface Incoming extends Range {
  summary: string;
  /** `possible` counts only for a file that turns out to have it. `whole` leaves markers, so a file is all git's. */
  extent: 'certain' | 'possible' | 'whole';
}

export interface GitMoves {
  incoming: Incoming[];
  /** Where `HEAD` moved without git writing a file for it, or threw work away. */
  own: Range[];
  commits: { id: string; subject: string }[];
}

interface Logged {
  id: string;
  parents: string[];
  /** The reflog's words, such as `pull: Fast-forward`. */
  action: string;
  subject: string;
  time: number;
  /** It ends a rebase whose conflicts someone resolved. */
  isResolved?: boolean;
}

const MOST_LOGGED = 500;
const COMMITS = /^(commit|revert|am)\b/;
const REBASE_PHASE = /^(?:pull|rebase)\b.*? \((start|pick|continue|finish|abort)\): /;
/** These can take files from a commit and leave `HEAD` where it is. */
const TAKES_FILES = /\bgit\b.*\b(checkout|restore|merge|cherry-pick|show|stash)\b/;

/** A command's text, with the commits that git named as it deleted branches. The command may have taken files from those. */
export const withDeletedTips = (command: string, output = ''): string =>
  [...((/\bbranch\b/.test(command) && output.match(/\b[0-9a-f]{7,}(?=\)\.)/g)) || []), command].join(' ');

/** `commands` is the text of those that ran meanwhile, as far as that is known, and `since` when that began. */
export async function movesBetween(
  folder: string,
  before: RepositoryState | undefined,
  now: RepositoryState,
  { commands, since }: { commands: string; since: number },
): Promise<GitMoves> {
  const moves: GitMoves = { incoming: [], own: [], commits: [] };
  const start = before?.commit ?? null;
  const known = new Set(before?.merging);
  const branchOf = async (to: string, head = start): Promise<Range> => ({
    from: await mergeBase(folder, head, to),
    to,
  });
  const [stashed, unstashed] = before
    ? [without(now.stashes, before.stashes), without(before.stashes, now.stashes)]
    : [[], []];
  for (const { from, to } of await stashRanges(folder, stashed))
    moves.incoming.push({ from: to, to: from, summary: 'Stashed changes', extent: 'possible' });

  let [from, isGoingOn] = [start, false];
  const logged = withResolvedRebases(await movesOfHead(folder, before, now, since));
  for (const { id, parents, action, subject, isResolved } of logged) {
    const [isCommit, isReset] = [isResolved ?? COMMITS.test(action), action.startsWith('reset')];
    if (isCommit || isReset) moves.own.push({ from, to: id });
    if (isCommit) moves.commits.push({ id, subject: previewOf(subject) });
    const merged = isCommit ? parents[1] : id;
    if (merged && merged !== from && !known.has(merged)) {
      // A rebase is many moves, and only its two ends tell what it brought.
      const begun = isGoingOn && !isCommit && !isReset ? moves.incoming.pop() : undefined;
      const range =
        isCommit || isReset ? await branchOf(merged, from) : { from: begun ? begun.from : from, to: id };
      moves.incoming.push({ ...range, summary: await summaryOf(folder, action, range), extent: 'certain' });
      isGoingOn = !isCommit && !isReset;
    } else isGoingOn &&= !isCommit && !isReset;
    from = id;
  }

  for (const [id, kind] of mergesUnderWay(repositoryAround(folder) ?? folder)) {
    const range = kind === 'branch' ? await branchOf(id, now.commit) : { from: `${id}^`, to: id };
    if (!known.has(id)) moves.incoming.push({ ...range, summary: 'Began a merge', extent: 'whole' });
  }
  for (const id of start === now.commit ? without(before?.merging, now.merging) : [])
    moves.incoming.push({ ...(await branchOf(id)), summary: 'Gave up a merge', extent: 'whole' });

  const applied = /\bstash\b/.test(commands) ? without(before?.stashes, unstashed) : [];
  for (const range of await stashRanges(folder, [...unstashed, ...applied]))
    moves.incoming.push({ ...range, summary: 'Applied a stash', extent: 'possible' });
  const made = [now.commit, ...stashed, ...known, ...moves.commits.map(({ id }) => id)];
  for (const [id, name] of TAKES_FILES.test(commands) ? await commitsNamedIn(folder, commands) : []) {
    const summary = `Took files from ${previewOf(name)}`;
    const picked = commands.includes('cherry-pick') ? [{ from: `${id}^`, to: id }] : [];
    for (const range of made.includes(id) ? [] : [await branchOf(id), ...picked])
      moves.incoming.push({ ...range, summary, extent: 'possible' });
  }
  return moves;
}

/** A rebase that stopped at a conflict counts as a merge, so that the resolution is not taken for git's. */
function withResolvedRebases(moves: Logged[]): Logged[] {
  const phases = moves.map(({ action }) => REBASE_PHASE.exec(action)?.[1]);
  const start = phases.indexOf('start');
  const earlier = moves
    .slice(0, start < 0 ? undefined : start)
    .map((move, at) => (phases[at] === 'continue' ? { ...move, isResolved: true } : move));
  const end = phases.findIndex((phase, at) => at > start && (phase === 'finish' || phase === 'abort'));
  const [first, last] = [moves[start], moves[end]];
  if (!first || !last) return [...earlier, ...moves.slice(earlier.length)];
  const isResolved = phases[end] === 'finish' && phases.slice(start, end).includes('continue');
  const merge = { ...last, action: first.action, parents: ['', first.id], isResolved };
  return [
    ...earlier,
    ...(isResolved ? [merge] : moves.slice(start, end + 1)),
    ...withResolvedRebases(moves.slice(end + 1)),
  ];
}

async function log(folder: string, args: string[]): Promise<Logged[]> {
  const format = '--format=%H%x00%P%x00%gs%x00%s%x00%ct';
  const asked = ['log', '--no-show-signature', '--ignore-missing', `--max-count=${MOST_LOGGED}`, format];
  const lines = (await git(folder, [...asked, ...args, '--']).catch(() => '')).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [id = '', parents = '', action = '', subject = '', seconds] = line.split('\0');
    return { id, parents: parents.split(' '), action, subject, time: Number(seconds) * 1000 };
  });
}

/** The lines that the reflog of `HEAD` gained. Undefined where git keeps none, or has pruned it. */
async function reflogBetween(
  folder: string,
  before: RepositoryState | undefined,
  now: RepositoryState,
): Promise<string[] | undefined> {
  if (!before?.commit || before.reflog === undefined) return undefined;
  const bytes = await readFile(reflogOf(repositoryAround(folder) ?? folder)).catch(() => undefined);
  const grown = bytes?.toString('latin1', before.reflog, now.reflog);
  return grown?.startsWith(before.commit) ? grown.split('\n').slice(0, -1) : undefined;
}

/** By anyone who works in the folder. Unlike `movesBetween`, this can be asked long afterwards. */
export async function commitsMadeBetween(
  folder: string,
  before: RepositoryState | undefined,
  now: RepositoryState,
): Promise<string[]> {
  const lines = (await reflogBetween(folder, before, now)) ?? [];
  return lines.flatMap((line) => (COMMITS.test(line.split('\t')[1] ?? '') && line.split(' ')[1]) || []);
}

/** Oldest first. */
async function movesOfHead(
  folder: string,
  before: RepositoryState | undefined,
  now: RepositoryState,
  since: number,
): Promise<Logged[]> {
  const [from, to] = [before?.commit ?? null, now.commit];
  if (to === null || (from === to && before?.reflog === now.reflog)) return [];
  const reflog = await log(folder, ['--walk-reflogs', 'HEAD']);
  // `HEAD` may have left its commit and come back, so the reflog's own growth counts first.
  const lines = (await reflogBetween(folder, before, now))?.length;
  const start = lines ?? (from === null ? reflog.length : reflog.findIndex(({ id }) => id === from));
  if (start > 0 && reflog[0]?.id === to) return reflog.slice(0, start).reverse();
  if (from === to) return [];

  // With no reflog, commits count as made here if they follow on from the start, and all are new.
  const added = (await log(folder, [from === null ? to : `${from}..${to}`])).reverse();
  const isMadeHere = ({ parents, time }: Logged): boolean => parents.length === 1 && time > since - 1000;
  if (added[0]?.parents[0] === (from ?? '') && added.every(isMadeHere))
    return added.map((commit) => ({ ...commit, action: 'commit' }));
  return [{ id: to, parents: [], action: '', subject: '', time: 0 }];
}

/** A stash is the difference from its first parent, and has untracked files in its third. */
async function stashRanges(folder: string, ids: string[]): Promise<Range[]> {
  const stashes = ids.length > 0 ? await log(folder, ['--no-walk', ...ids]) : [];
  return stashes.flatMap(({ id, parents: [base = null, , untracked] }) => [
    { from: base, to: id },
    ...(untracked ? [{ from: null, to: untracked }] : []),
  ]);
}

async function mergeBase(folder: string, a: string | null, b: string): Promise<string | null> {
  return (a && (await git(folder, ['merge-base', a, b]).catch(() => '')).trim()) || null;
}

/** By id, a word of a command that names the commit. */
async function commitsNamedIn(folder: string, commands: string): Promise<Map<string, string>> {
  const words = [...new Set(commands.match(/\w[\w./@{}~^-]{0,100}/g))].slice(0, 100);
  const names = [...words.map((word) => [word, word]), ...(await formerTips(folder, commands, words))];
  const input = names.map(([commit, name]) => `${commit}^{commit} ${name}\n`).join('');
  const output = await git(folder, ['cat-file', '--batch-check=%(objectname) %(rest)'], { input }).catch(
    () => '',
  );
  return new Map(
    [...output.matchAll(/^([0-9a-f]{40,64}) (?!missing$)(.+)$/gm)].map(([, id = '', name = '']) => [
      id,
      name,
    ]),
  );
}

/** As `[commit, name]`: where `HEAD` left the branches that a command names, since it may have deleted them quietly. */
async function formerTips(folder: string, commands: string, words: string[]): Promise<string[][]> {
  if (!/\bbranch\b/.test(commands)) return [];
  const reflog = await readFile(reflogOf(repositoryAround(folder) ?? folder), 'utf8').catch(() => '');
  const left = reflog.matchAll(/^(\w+) .*\tcheckout: moving from (\S+) to /gm);
  const tips = new Map([...left].map(([, commit = '', name = '']) => [name, commit]));
  return [...tips].flatMap(([name, commit]) => (words.includes(name) ? [[commit, name]] : []));
}

async function summaryOf(folder: string, action: string, { from, to }: Range): Promise<string> {
  const [, verb = '', name] = /^(\w+)(?: (\S+):|.* to (\S+)$)?/.exec(action)?.filter(Boolean) ?? [];
  if (verb === 'pull') {
    const asked = ['rev-list', '--count', '--no-merges', '--right-only', '--cherry-pick', `${from}...${to}`];
    return `Pulled ${from ? count(Number(await git(folder, asked)), 'commit') : 'commits'}`;
  }
  const place = previewOf(name?.replace(/^([0-9a-f]{7})[0-9a-f]{33,}$/, '$1') ?? 'another branch');
  const summaries: Record<string, string> = {
    checkout: `Switched to ${place}`,
    merge: `Merged ${place}`,
    commit: 'Merged another branch',
    reset: `Reset to ${place}`,
    rebase: 'Rebased',
    cherry: 'Picked a commit',
    clone: 'Cloned a repository',
  };
  return summaries[verb] ?? `Moved to commit ${to?.slice(0, 7)}`;
}
