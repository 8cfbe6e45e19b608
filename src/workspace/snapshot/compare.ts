// What changed from one snapshot to the next, and who is known to have changed it.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { append, groupBy } from '../../tree/collections';
import type { FileChange, FileState, HeadOf } from '../../tree/entries';
import {
  ABSENT,
  changeBetween,
  compacted,
  isSameState,
  stateBefore,
  UNKNOWN,
  unknownBecause,
} from '../../tree/file-change';
import { enclosing, isListedAlike, isSkipped, type Snapshot } from '../../tree/snapshot';
import type { DiskReader } from '../disk-reader';
import { filesIn, gitIdOf, pathsBetween } from '../git/committed';
import type { GitMoves } from '../git/moves';
import { hasChange } from '../merge/file';
import { findRenames } from '../merge/renames';
import { type NotedWrite, RESTORE, USER } from './activity';
import { fromRoot, type SnapshotContents } from './contents';
import { fitToRenames, type Layer, peel } from './layers';
import { withLostRepositories } from './lost-repositories';
import { type Rename, renamesBetween } from './renames';
import type { FolderSurvey } from './survey';

/** What is known of the time since the last snapshot. */
export interface Interval {
  base: Snapshot;
  since: number;
  /** Where it lies within a turn: when that began. */
  turnBegan?: number;
  /** Of one that was killed, and is looked at only now. */
  turnEnded?: number;
  /** The text of the commands that ran. */
  commands?: string;
  /** Asked once the folder has been read, since a writer speaks before it writes. */
  writings?: () => Promise<NotedWrite[]>;
  /** The key of a worker whose writings are on record already. */
  ownKey?: string;
}

export interface Comparison extends Pick<HeadOf<'snapshot'>, 'git'> {
  /** What nobody is known to have done. */
  changes: FileChange[];
  user: FileChange[];
  others: FileChange[];
  commits: GitMoves['commits'];
  renames: Rename[];
}

export const NO_CHANGES: Comparison = { changes: [], user: [], others: [], commits: [], renames: [] };

interface Sides extends Interval {
  snapshot: Snapshot;
  moves: Map<string, GitMoves>;
  contents: SnapshotContents;
  disk: DiskReader;
  survey: FolderSurvey;
}

type Named = Layer & ({ by: string } | { summary: string });

const MOVED_IN = 'it was moved here from a place that is not recorded, such as an ignored file';
/** The kernel's clock for files runs behind by up to a tick. */
export const TICK_MS = 10;
/** An agent may tell of a call this long after it has begun. */
export const NOTICE_MS = 1000;

export const isOlderThanTurn = (stats: Stats | undefined, turnBegan = 0): boolean =>
  stats !== undefined && (stats.birthtimeMs || stats.mtimeMs) < turnBegan - TICK_MS;

/** A file that came out of an unrecorded place is taken out of `snapshot`. */
export async function compare(sides: Sides): Promise<Comparison> {
  const { base, snapshot, moves, contents, ownKey } = sides;
  const all = await changesIn(sides);
  const { layers, brought } = await broughtByGit(sides, new Set(all.map(({ path }) => path)));
  await fitToRenames(contents.blobs, all, layers);
  for (const [path, layer] of await writtenOver(sides, all)) append(layers, path, layer);

  const found: Comparison = {
    ...structuredClone(NO_CHANGES),
    commits: [...moves.values()].flatMap((it) => it.commits),
  };
  for (const whole of all) {
    const { parts, rest } = await peel(contents.blobs, whole, layers.get(whole.path) ?? []);
    const byList = groupBy(parts, ([layer]) => {
      if ('summary' in layer) return void brought.set(whole.path, layer.summary);
      return layer.by === ownKey ? undefined : layer.by === USER ? found.user : found.others;
    });
    for (const [list, own] of byList) list?.push(...compacted(own.map(([, change]) => change)));
    if (rest) found.changes.push(rest);
  }
  if (sides.turnBegan !== undefined) found.changes = await withoutMovedIn(sides, found.changes);

  const missing = all.filter(({ path, after }) => after === null && base.files.has(path));
  const lastStates = missing.map(({ path }): [string, FileState] => [path, base.files.get(path) ?? ABSENT]);
  found.renames = await renamesBetween(contents, base, snapshot, new Map(lastStates));
  if (brought.size > 0)
    found.git = { summary: [...new Set(brought.values())].join('. '), files: brought.size };
  return found;
}

async function changesIn({ base, snapshot, contents, survey }: Sides): Promise<FileChange[]> {
  const paths: string[] = [];
  for (const [path, state] of snapshot.files) {
    const earlier = base.files.get(path);
    if (earlier ? !isListedAlike(state, earlier) : !isSkipped(base, path)) paths.push(path);
  }
  const before = await contents.statesIn(base, paths.sort());
  const changes = paths.flatMap((path) => {
    const [from = ABSENT, to = ABSENT] = [before.get(path), snapshot.files.get(path)];
    const sight = base.files.has(path)
      ? undefined
      : survey.sight.get(enclosing(base.repositories, path) ?? '');
    const stood = sight ? withAccessOf(from, to, sight) : from;
    return isSameState(stood, to) ? [] : changeBetween(path, stood, to);
  });
  return withLostRepositories(changes, base, snapshot);
}

/** What neither git nor the last snapshot saw of a file's permissions is taken to have been as it is now. */
function withAccessOf(
  committed: FileState,
  { mode, permissions }: FileState,
  sight: { executableBit: boolean; permissions: boolean },
): FileState {
  if (!committed.mode || !mode || [committed.mode, mode].includes('link')) return committed;
  const stood = sight.executableBit ? committed : { ...committed, mode };
  if (sight.permissions || permissions === undefined) return stood;
  // The executable bits go with the bits for reading.
  const bits = stood.mode === 'executable' ? permissions | ((permissions & 0o444) >> 2) : permissions & 0o666;
  return { ...stood, permissions: stood.mode === mode ? permissions : bits };
}

/** Git's changes to the files that were read. `brought` has the others, with what git did. */
async function broughtByGit(
  { moves, contents, snapshot, base }: Sides,
  changed: Set<string>,
): Promise<{ layers: Map<string, Named[]>; brought: Map<string, string> }> {
  const [layers, brought] = [new Map<string, Named[]>(), new Map<string, string>()];
  for (const [repository, { incoming }] of moves) {
    const between = async (from: string | null, to: string | null): Promise<string[]> =>
      (await pathsBetween(join(contents.root, repository), from, to).catch(() => [])).map((path) =>
        fromRoot(repository, path),
      );
    for (const { from, to, extent, summary } of changed.size > 0 ? incoming : []) {
      const paths = (await between(from, to)).filter((path) => changed.has(path));
      const [before, after] = await Promise.all(
        [from, to].map((id) => contents.committed(repository, id, paths)),
      );
      for (const path of paths) {
        const change = changeBetween(path, before?.get(path) ?? ABSENT, after?.get(path) ?? ABSENT);
        append(layers, path, { change, extent, summary });
      }
    }
    const summary = incoming.findLast(({ extent }) => extent === 'certain')?.summary;
    const [from = null, to = null] = [base, snapshot].map((it) => it.repositories.get(repository)?.commit);
    for (const path of summary ? await between(from, to) : [])
      if (summary && !snapshot.files.has(path) && !isSkipped(snapshot, path)) brought.set(path, summary);
  }
  return { layers, brought };
}

/** The known writes to the files that changed, oldest first. */
async function writtenOver({ writings, contents }: Sides, all: FileChange[]): Promise<[string, Named][]> {
  const noted = all.length > 0 ? ((await writings?.()) ?? []) : [];
  const oldNames = noted.some(({ by }) => by === RESTORE)
    ? await findRenames(contents.blobs, all)
    : undefined;
  const unwritten = new Map(all.map((whole) => [whole.path, stateBefore(whole)]));
  const layers: [string, Named][] = [];
  for (const { by, changes } of noted) {
    for (const change of changes) {
      const path = (change.before !== null && oldNames?.get(change.path)) || change.path;
      const start = unwritten.has(change.path) && unwritten.get(path);
      // Keep brings the folder to what an attempt's snapshot has already, which is no change since.
      if (by === RESTORE && start && (await hasChange(contents.blobs, start, change))) continue;
      unwritten.delete(change.path);
      layers.push([change.path, { change, extent: 'written', by }]);
    }
  }
  return layers;
}

/** A file that is older than the turn, and is no recorded file under a new name, was not the turn's to begin with. */
async function withoutMovedIn(sides: Sides, changes: FileChange[]): Promise<FileChange[]> {
  const { snapshot, contents, disk, turnBegan = 0 } = sides;
  const suspects = changes.filter(({ path, before, after }) => {
    const stats = disk.fileStat(path);
    const isUnwritten = before !== after && (stats?.mtimeMs ?? Infinity) < turnBegan - TICK_MS;
    return after !== UNKNOWN && isOlderThanTurn(stats, turnBegan) && (before === null || isUnwritten);
  });
  if (suspects.length === 0) return changes;
  const [renames, recorded] = [
    await findRenames(contents.blobs, changes),
    new Set(changes.map((it) => it.before)),
  ];
  const movedIn = new Set(suspects.filter(({ path, after }) => !renames.has(path) && !recorded.has(after)));
  for (const change of await withOldNameBack(sides, [...movedIn])) movedIn.delete(change);
  const unknown = unknownBecause(MOVED_IN);
  for (const { path } of movedIn) {
    snapshot.files.delete(path);
    snapshot.skipped.add(path);
  }
  return changes.map((change) =>
    movedIn.has(change) ? changeBetween(change.path, unknown, unknown) : change,
  );
}

/** As after `mv a b; git checkout a`: a committed file with the same content has been made anew during the turn. */
async function withOldNameBack(
  { base, contents, disk, turnBegan }: Sides,
  changes: FileChange[],
): Promise<FileChange[]> {
  const commit = base.repositories.get('')?.commit;
  if (!commit || changes.length === 0) return [];
  const byId = groupBy(await filesIn(contents.root, commit).catch(() => []), ({ id }) => id);
  const isNew = (stats: Stats | undefined): boolean => !!stats && !isOlderThanTurn(stats, turnBegan);
  const found: FileChange[] = [];
  for (const change of changes) {
    const bytes = change.after && (await contents.blobs.find(change.after));
    const twins = bytes ? byId.get(gitIdOf(bytes, commit.length)) : [];
    if (twins?.some(({ path }) => isNew(disk.fileStat(path)))) found.push(change);
  }
  return found;
}
