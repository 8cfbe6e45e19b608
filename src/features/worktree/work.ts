// All that a task's worktree holds and the main folder did not give it.
import { posix } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import { stepsLackedBy } from '../../engine/files/plan/present-steps';
import { MemoryBlobs } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, changeBetween, isExact, isSameState, stateBefore } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { netChanges } from '../../tree/files';
import { folderOfTurn } from '../../tree/session-facts';
import { isSkipped, type Snapshot, snapshotFrom } from '../../tree/snapshot';
import type { SessionTree } from '../../tree/tree';
import { pathTo } from '../../tree/turns';
import { ScratchCopy } from '../../workspace/copies/scratch-copy';
import type { TaskFolder } from '../../workspace/copies/task-folder';
import { DiskReader } from '../../workspace/disk-reader';
import { pathsBetween } from '../../workspace/git/committed';
import { git } from '../../workspace/git/run';
import { withChange } from '../../workspace/merge/file';
import { pathWithin } from '../../workspace/paths';
import { SnapshotContents } from '../../workspace/snapshot/contents';
import { Recorder } from '../../workspace/snapshot/recorder';
import { turnsInMainFolder } from './given';
import { startsIn } from './make';

/** Paths are from the `top` of the worktree, in which the session's own folder is `below`. */
export interface Work {
  top: string;
  below: string;
  /** What `top` is a copy of. */
  source: string;
  /** Whoever made them, and whether or not they were committed there. */
  changes: FileChange[];
  /** Ignored files that commands or the user made there. Where the main folder has its own, that is `before`. */
  extras: FileChange[];
  ignoredFolders: string[];
  beganAt: number;
  /** The folders in it that are repositories of their own. */
  nested: string[];
  /** Those made there that no git branch has, newest first. */
  commits: string[];
  blobs: MemoryBlobs;
}

/** For a merge, it leaves out what the main folder has been given already, by a pick or an earlier Finish. */
export async function workIn(
  { engine, session }: SessionContext,
  task: TaskFolder,
  goal: 'merge' | 'branch',
): Promise<Work> {
  const [{ home }, { tree }, blobs] = [engine.store, session, new MemoryBlobs(session.blobs)];
  await catchUpFiles(engine, session);
  const [start, copy] = [
    await startsIn(home).read(session.id),
    await ScratchCopy.at(home, home.worktree(session.id)),
  ];
  if (!start || !copy)
    throw new CoppiceError(
      `The record of how the worktree began is lost, so nothing was merged. Its files are in ${task.root}.`,
    );
  const { top, source } = copy;
  const [below, contents] = [pathWithin(top, task.root) ?? '', new SnapshotContents(top, blobs)];
  const { snapshot: now } = await new Recorder(home, top, blobs).take();
  const began = snapshotFrom([start.listing]);
  const base = await withMainMerged(contents, began, now, source);
  const inWorktree = pathTo(tree.leaf).filter(({ turn }) => folderOfTurn(session.header, turn) === task.root);
  const [disk, main] = [new DiskReader(top), new DiskReader(source)];
  const given = goal === 'merge' ? await turnsInMainFolder(engine.store, session.id, source) : new Set();
  const finished = goal === 'merge' ? finishedSince(tree, start.time) : new Set();
  const givenChanges = inWorktree.flatMap(({ id, turn }) =>
    (historyOf(tree).effects.get(id) ?? []).filter(
      ({ path }) => given.has(turn.id) || finished.has(`${id} ${path}`),
    ),
  );
  for (const [path, own] of groupBy(givenChanges, (it) => posix.join(below, it.path))) {
    // The user may have thrown them away there, or gone to another git branch.
    const steps = own.map((change) => ({ change }));
    const lacked = await stepsLackedBy(blobs, await main.read(path, blobs), steps);
    for (const change of own.slice(0, own.length - lacked.length))
      await advance(contents, base, { ...change, path });
  }
  const changes = await contents.changesBetween(base, now);

  for (const it of netChanges(tree, inWorktree)) {
    const path = posix.join(below, it.path);
    if (isSkipped(now, path))
      changes.push(changeBetween(path, stateBefore(it), await disk.read(path, blobs)));
  }

  const extras: FileChange[] = [];
  for (const path of now.skipped) {
    const isWritten = disk.fileStat(path) && disk.changedAt(path) > start.time;
    if (!isWritten || changes.some((it) => it.path === path)) continue;
    const [theirs, own] = [await main.read(path, blobs), await disk.read(path, blobs)];
    if (isSameState(theirs, own)) continue;
    // What was copied in at the start is not recorded, so only an untouched original can stand for it.
    const copied = main.changedAt(path) > start.time ? ABSENT : theirs;
    if (began.skipped.has(path)) changes.push(changeBetween(path, copied, own));
    else extras.push(changeBetween(path, theirs, own));
  }
  const from = began.repositories.get('')?.commit;
  const commits = from
    ? await git(top, ['rev-list', 'HEAD', '--not', from, '--branches', '--remotes', '--'])
    : '';
  const nested = [...now.repositories.keys()].filter(Boolean);
  return {
    top,
    below,
    source,
    changes,
    extras,
    ignoredFolders: [...now.skipped].filter((path) => disk.isFolder(path)),
    beganAt: start.time,
    nested,
    commits: commits.match(/\w+/g) ?? [],
    blobs,
  };
}

/** As `ENTRY PATH`: what a Finish that left the worktree in place has merged, and no Undo has taken back. */
function finishedSince(tree: SessionTree, since: number): Set<string> {
  const finished = new Set<string>();
  for (const { isOnlyCopy, reason, merged = [] } of historyOf(tree).restores.filter(
    ({ time }) => time > since,
  )) {
    for (const file of merged) {
      for (const id of isOnlyCopy ? file.in : []) finished.add(`${id} ${file.path}`);
      for (const id of reason === 'undo' ? file.out : []) finished.delete(`${id} ${file.path}`);
    }
  }
  return finished;
}

async function advance(contents: SnapshotContents, base: Snapshot, change: FileChange): Promise<void> {
  const stood = (await contents.statesIn(base, [change.path])).get(change.path) ?? ABSENT;
  const changed = isExact(change) && (await withChange(contents.blobs, stood, change));
  if (changed) base.files.set(change.path, changed);
}

/** How the worktree began, with the commits that it has since taken from the main folder. Those are none of its work. */
async function withMainMerged(
  contents: SnapshotContents,
  began: Snapshot,
  now: Snapshot,
  main: string,
): Promise<Snapshot> {
  const [from, to] = [began, now].map(({ repositories }) => repositories.get('')?.commit);
  if (!from || !to || from === to) return began;
  const commonWith = async (a: string, b: string): Promise<string> =>
    (await git(main, ['merge-base', a, b]).catch(() => '')).trim();
  const common = await commonWith('HEAD', to);
  if (!common || (await commonWith(from, common)) !== from) return began;

  const paths = await pathsBetween(contents.root, from, common);
  const [stood, base, merged] = await Promise.all([
    contents.statesIn(began, paths),
    contents.committed('', from, paths),
    contents.committed('', common, paths),
  ]);
  const files = new Map(began.files);
  for (const [path, theirs] of merged) {
    const change = changeBetween(path, base.get(path) ?? ABSENT, theirs);
    files.set(path, (await withChange(contents.blobs, stood.get(path) ?? ABSENT, change)) ?? theirs);
  }
  return { ...began, files };
}
