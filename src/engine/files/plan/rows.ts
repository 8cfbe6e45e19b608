// The folder as a plan finds it, and the rows that a plan has for its files.
import pMap from 'p-map';
import { type Blobs, FILES_AT_ONCE, type MemoryBlobs } from '../../../store/blobs';
import { groupBy } from '../../../tree/collections';
import type { FileState } from '../../../tree/entries';
import {
  ABSENT,
  changeBetween,
  changesNothing,
  stateAfter,
  stateBefore,
  UNKNOWN,
  unknownBecause,
} from '../../../tree/file-change';
import { DiskReader } from '../../../workspace/disk-reader';
import { obstaclesTo, refusalOf } from '../../../workspace/disk-writer';
import type { MergedFile } from '../../../workspace/merge/changes';
import { withMarkers } from '../../../workspace/merge/conflicts';
import { gainsMarkers, isClean, storeText, textOf } from '../../../workspace/merge/file';
import { twinsAmong } from '../../../workspace/spelling';
import { canBeWritten, type PlannedChange } from './types';

export class FolderNow {
  readonly disk: DiskReader;
  private readonly states = new Map<string, FileState>();

  constructor(
    root: string,
    readonly blobs: MemoryBlobs,
  ) {
    this.disk = new DiskReader(root);
  }

  async read(paths: Iterable<string>): Promise<void> {
    const read = async (path: string): Promise<void> => {
      const refusal = refusalOf(path);
      if (refusal) return void this.states.set(path, unknownBecause(refusal));
      const folders = this.disk.foldersOn(path).map(([, permissions]) => permissions);
      this.states.set(path, {
        ...(await this.disk.read(path, this.blobs)),
        folders: folders.length > 0 ? folders : undefined,
      });
    };
    const all = [...paths];
    this.disk.tellApart([...this.states.keys(), ...all]);
    await pMap(all, read, { concurrency: FILES_AT_ONCE });
  }

  stateOf(path: string): FileState {
    return this.states.get(path) ?? ABSENT;
  }

  /** As it would be if some files were different. */
  with(states: Map<string, FileState>): FolderNow {
    const other = new FolderNow(this.disk.root, this.blobs);
    for (const [path, state] of [...this.states, ...states]) other.states.set(path, state);
    return other;
  }

  async rowFor(path: string, file: MergedFile): Promise<PlannedChange> {
    const row = changeOf(path, this.stateOf(path), file.theirs);
    if (file.failure) return { ...row, refusal: file.failure };
    if (isClean(file) || row.refusal) return row;
    const [mine, theirs] = await Promise.all([file.mine, file.theirs].map((it) => textOf(this.blobs, it)));
    const isText = mine !== undefined && theirs !== undefined && mine !== theirs;
    const marked = isText ? withMarkers({ mine, theirs }, { mine: 'yours', theirs: 'incoming' }) : undefined;
    return { ...row, hold: 'conflict', marked: marked && (await storeText(this.blobs, marked)) };
  }
}

/** Without the turn that resolved a conflict of git's, a file would have its markers again. */
export async function holdIfMarked(blobs: Blobs, row: PlannedChange): Promise<PlannedChange> {
  if (row.hold || row.before === null || !canBeWritten(row)) return row;
  const isMarked = await gainsMarkers(blobs, stateBefore(row), stateAfter(row)).catch(() => false);
  return isMarked
    ? { ...row, hold: 'conflict', conflictWith: 'a git merge, whose markers would come back' }
    : row;
}

export function changeOf(path: string, now: FileState, wanted: FileState): PlannedChange {
  // A folder that is emptied and filled again keeps its permissions.
  const existing = now.folders?.slice(0, path.split('/').length - 1) ?? [];
  const folders = [...existing, ...(wanted.folders?.slice(existing.length) ?? [])];
  const { mode, permissions } = wanted.mode || now.mode === 'link' ? wanted : now;
  const after =
    wanted.content === null
      ? wanted
      : { ...wanted, mode, permissions, folders: folders.length > 0 ? folders : undefined };
  const change = changeBetween(
    path,
    now,
    now.mode === 'link' && !after.mode ? { ...after, mode: 'file' } : after,
  );
  if (now.content !== UNKNOWN || (wanted.content === UNKNOWN && wanted.cause !== now.cause))
    return { ...change, group: path };
  // What cannot be read cannot be saved for Undo either.
  return { ...change, after: now.content, group: path, refusal: now.cause };
}

/** Drops the rows that change nothing, and ties together those that cannot be written apart. */
export async function finished(
  { disk }: FolderNow,
  all: PlannedChange[],
  renames: [string, string][],
): Promise<PlannedChange[]> {
  const rows = new Map(
    all.filter((row) => row.refusal ?? !changesNothing(row)).map((row) => [row.path, row]),
  );
  const links = [
    ...renames,
    ...twinsAmong(rows.keys()).flatMap(([first = '', ...others]) =>
      others.map((it): [string, string] => [first, it]),
    ),
  ];
  for (const row of rows.values()) {
    for (const path of row.after !== null && canBeWritten(row) ? await obstaclesTo(disk, row.path) : []) {
      if (rows.get(path)?.after === null) links.push([path, row.path]);
      else row.refusal ??= `${path} is in the way.`;
    }
  }

  const leaders = new Map<string, string>();
  const leaderOf = (path: string): string => {
    while (leaders.has(path)) path = leaders.get(path) ?? path;
    return path;
  };
  for (const [a, b] of links) if (leaderOf(a) !== leaderOf(b)) leaders.set(leaderOf(a), leaderOf(b));
  // A name that a file only passes through has no row, but may have a conflict.
  const unchanged = groupBy(
    all.filter(({ path }) => !rows.has(path)),
    ({ path }) => leaderOf(path),
  );
  for (const [group, members] of groupBy(rows.values(), ({ path }) => leaderOf(path))) {
    const passed = unchanged.get(group) ?? [];
    const [stuck, held] = [
      members.find((row) => !canBeWritten(row)),
      [...members, ...passed].find(({ hold }) => hold),
    ];
    members[0].passed = passed.flatMap(({ path, merged }) => (merged ? { path, ...merged } : []));
    const gone = members.filter(({ after }) => after === null);
    const isRename =
      members.length === 2 && gone.length === 1 && renames.some((pair) => pair.includes(gone[0]?.path ?? ''));
    for (const row of members) {
      Object.assign(row, { group, hold: row.hold ?? held?.hold });
      if (isRename && row.before === null) row.from = gone[0]?.path;
      if (stuck && canBeWritten(row))
        row.refusal = `It goes together with ${stuck.path}, which cannot be written.`;
    }
  }
  return [...rows.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
