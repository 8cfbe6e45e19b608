// Ending a task's worktree. It is removed only once all that was done there is somewhere else, or the user says so.
import type { SessionContext } from '../../engine/command';
import { choiceBy } from '../../engine/files/choice';
import { learnFiles } from '../../engine/files/learn';
import { planSeries } from '../../engine/files/plan/series';
import { canBeWritten, type Plan } from '../../engine/files/plan/types';
import { type FileReport, isUnfinished, reportOnLeaving } from '../../engine/files/report';
import { applyPlan, chosenIn } from '../../engine/files/plan/apply';
import { requireOwnFolder } from '../../engine/host';
import { claimIdle, StreamingError } from '../../engine/move';
import { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, changeBetween, isExact, stateAfter, stateBefore } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { netChanges } from '../../tree/files';
import { enclosing, isSkipped, snapshotFrom } from '../../tree/snapshot';
import { folderOfTurn } from '../../tree/session-facts';
import { previewOf, someOf } from '../../tree/text';
import { pathTo } from '../../tree/turns';
import { type TaskFolder, taskFolderOf } from '../../workspace/copies/task-folder';
import { DiskReader } from '../../workspace/disk-reader';
import { commitFiles } from '../../workspace/git/commit';
import { repositoryAround } from '../../workspace/git/layout';
import { git } from '../../workspace/git/run';
import { statusOf } from '../../workspace/git/status';
import { isClean, mergeFile } from '../../workspace/merge/file';
import { Contents } from '../../workspace/snapshot/contents';
import { Recorder } from '../../workspace/snapshot/recorder';
import type { FinishInput } from './commands';
import { removeTaskFolder, startsIn } from './make';

export interface Finished {
  session: Session;
  /** `blocked` has written nothing. `partly` has left files out, so the worktree stays. */
  status: 'merged' | 'partly' | 'blocked' | 'committed' | 'discarded';
  reports: FileReport[];
  branch?: string;
}

interface Work extends TaskFolder {
  changes: FileChange[];
  blobs: MemoryBlobs;
}

async function requireTask({ engine, session }: SessionContext): Promise<TaskFolder> {
  const task = taskFolderOf(engine.store.home, session.id);
  if (!task)
    throw new CoppiceError('This session has no worktree of its own, so there is nothing to finish.');
  requireOwnFolder(engine.host, session);
  await claimIdle(session);
  if (session.runs.size > 0) throw new StreamingError();
  return task;
}

/** All that differs from how the worktree began, whoever did it, and whether or not it was committed there. */
async function workIn({ engine, session }: SessionContext, task: TaskFolder): Promise<Work> {
  const [{ home }, { tree }, blobs] = [engine.store, session, new MemoryBlobs(session.blobs)];
  await learnFiles(engine, session);
  const start = await startsIn(home).read(session.id);
  if (!start)
    throw new CoppiceError(
      `The record of how the worktree began is lost, so nothing was merged. Its files are in ${task.root}.`,
    );
  const { snapshot } = await new Recorder(home, task.root, blobs).take();
  const changes = await new Contents(task.root, blobs).changesBetween(
    snapshotFrom([start.listing]),
    snapshot,
  );
  const inWorktree = pathTo(tree.leaf).filter(({ turn }) => folderOfTurn(session.header, turn) === task.root);
  const ignored = netChanges(tree, inWorktree).filter(({ path }) => isSkipped(snapshot, path));
  const disk = new DiskReader(task.root);
  for (const it of ignored)
    changes.push(changeBetween(it.path, stateBefore(it), await disk.read(it.path, blobs)));
  return { ...task, changes, blobs };
}

/** What merging would write, for a host that shows that first. */
export async function previewFinish(context: SessionContext): Promise<Plan> {
  const { engine, session } = context;
  const { original, changes, blobs } = await workIn(context, await requireTask(context));
  const plan = await planSeries(engine.store, session, original, { series: [changes], blobs });
  const [nodes, { effects }] = [pathTo(session.tree.leaf), historyOf(session.tree)];
  const writersOf = (path: string): string[] =>
    nodes.flatMap(({ id }) => (effects.get(id)?.some((it) => it.path === path) ? id : []));
  const rows = plan.changes.map((row) => ({
    ...row,
    conflictWith: row.conflictWith && 'the main folder',
    merged: { out: [], in: writersOf(row.path) },
  }));
  return { ...plan, changes: rows, renames: [] };
}

export async function finishTask(
  context: SessionContext,
  { branch, discard, ...writing }: FinishInput,
): Promise<Finished> {
  const { engine, session, at } = context;
  const task = await requireTask(context);
  const end = async (finished: Omit<Finished, 'session'>): Promise<Finished> => {
    await engine.host.agents.release?.(task.root);
    await removeTaskFolder(engine.store.home, session.id);
    session.changes.fire();
    return { ...finished, session };
  };
  if (discard) return end({ status: 'discarded', reports: [] });
  if (branch !== undefined) {
    await commitToBranch(await workIn(context, task), branch, session.tree.title);
    return end({ status: 'committed', reports: [], branch });
  }

  const [plan, choice] = [await previewFinish(context), choiceBy(writing)];
  const chosen = new Set(chosenIn(plan, choice).flatMap((group) => group.map(({ path }) => path)));
  const left = plan.changes.filter(({ path }) => !chosen.has(path));
  if (left.length > 0 && !writing.files)
    return {
      session,
      status: 'blocked',
      reports: left.filter((it) => !canBeWritten(it) || it.hold).map(reportOnLeaving),
    };
  const reports = await applyPlan(engine.store, session, plan, choice, at);
  const isWhole = reports.every((it) => it.result === 'marked' || !isUnfinished(it));
  return isWhole ? end({ status: 'merged', reports }) : { session, status: 'partly', reports };
}

/** What the main folder had not committed when the worktree began stays out of it, where it can be parted. */
async function commitToBranch({ root, changes, blobs }: Work, name: string, message: string): Promise<void> {
  if (!repositoryAround(root))
    throw new CoppiceError('This folder is no git repository, so it has no branches.');
  const isFree = await git(root, ['check-ref-format', `refs/heads/${name}`]).then(
    async () => !name.startsWith('-') && (await git(root, ['for-each-ref', `refs/heads/${name}`])) === '',
    () => false,
  );
  if (!isFree)
    throw new CoppiceError(`“${previewOf(name)}” cannot name a new git branch. Give another name.`);
  const { commit, differing, ignored } = await statusOf(root);
  const unfit = changes.filter((it) => !isExact(it) || enclosing(new Set(ignored), it.path) !== undefined);
  if (unfit.length > 0)
    throw new CoppiceError(
      `A branch cannot hold ${someOf(unfit.map(({ path }) => path))}, so nothing was done. Merge the worktree, or move those files first.`,
    );

  const open = changes.filter(({ path }) => differing.includes(path));
  const committed = await new Contents(root, blobs).committed(
    '',
    commit,
    open.map(({ path }) => path),
  );
  const files = new Map<string, FileState>();
  for (const change of open) {
    const merged = await mergeFile(
      blobs,
      stateBefore(change),
      committed.get(change.path) ?? ABSENT,
      stateAfter(change),
    );
    files.set(change.path, isClean(merged) ? merged.mine : stateAfter(change));
  }
  if (files.size > 0) await commitFiles(root, files, message, blobs);
  await git(root, ['branch', name, 'HEAD']);
}
