// Ending a task's worktree. It is removed only once all that was done there is somewhere else, or the user says so.
import { existsSync } from 'node:fs';
import { cp, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { choiceBy, type WriteOptions } from '../../engine/files/choice';
import { applyPlan, chosenIn } from '../../engine/files/plan/apply';
import { planSeries } from '../../engine/files/plan/series';
import { canBeWritten, type Plan } from '../../engine/files/plan/types';
import { type FileReport, isUnfinished, reportOnLeaving } from '../../engine/files/report';
import { requireOwnFolder } from '../../engine/host';
import { claimIdle, StreamingError } from '../../engine/move';
import type { Session } from '../../sessions/session';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { type TaskFolder, taskFolderOf } from '../../workspace/copies/task-folder';
import { commitToBranch } from './branch';
import { type IgnoredFiles, saveIgnored } from './ignored';
import { removeTaskFolder } from './make';
import { changesBefore, writersIn } from './turns';
import { type Work, workIn } from './work';

export type FinishInput = WriteOptions & { branch?: string; discard?: boolean };

export interface Finished {
  session: Session;
  /** `blocked` has written nothing. `partly` has left files out, so the worktree stays. */
  status: 'merged' | 'partly' | 'blocked' | 'committed' | 'discarded';
  reports: FileReport[];
  branch?: string;
  /** Files with changes of the user's that the worktree began with, and the branch lacks. */
  leftOut?: string[];
  ignored?: IgnoredFiles;
  /** Those of the worktree that no git branch has, whose changes were merged. */
  commits?: string[];
}

const OUTSIDE = 'It lies outside this session’s folder. Finish to a git branch, which takes it too.';

async function requireTask({ engine, session }: SessionContext): Promise<TaskFolder> {
  const task = taskFolderOf(engine.store.home, session.id);
  if (!task)
    throw new CoppiceError('This session has no worktree of its own, so there is nothing to finish.');
  requireOwnFolder(engine.host, session);
  await claimIdle(session);
  if (session.runs.size > 0) throw new StreamingError();
  return task;
}

function requireWork(context: SessionContext, task: TaskFolder, goal: 'merge' | 'branch'): Promise<Work> {
  if (existsSync(task.original)) return workIn(context, task, goal);
  throw new CoppiceError(
    `The worktree was made from ${task.original}, which is gone. Copy what you need from ${task.root}, and then discard it.`,
  );
}

/** What merging would write, for a host that shows that first. */
export async function previewFinish(context: SessionContext): Promise<Plan> {
  const task = await requireTask(context);
  return planMerge(context, task, await requireWork(context, task, 'merge'));
}

async function planMerge({ engine, session }: SessionContext, task: TaskFolder, work: Work): Promise<Plan> {
  const fromFolder = (it: FileChange): FileChange => ({
    ...it,
    path: posix.relative(`/${work.below}`, `/${it.path}`),
  });
  const isOutside = ({ path }: FileChange): boolean => path.startsWith('../');
  const changes = [...work.changes, ...work.extras.filter(({ before }) => before === null)].map(fromFolder);
  const series = [changes.filter((it) => !isOutside(it))];
  const plan = await planSeries(engine.store, session, task.original, { series, blobs: work.blobs });
  const writers = writersIn(session, task);
  // A file that the task made is missing from the main folder too, and was not renamed there.
  const renames = plan.renames.filter(([from]) =>
    changes.some((it) => it.path === from && it.before !== null),
  );
  const pathThere = (path: string): string => renames.find(([, to]) => to === path)?.[0] ?? path;
  const rows = plan.changes.map((row) => ({
    ...row,
    conflictWith: row.conflictWith && 'the main folder',
    merged: { out: [], in: writers.get(pathThere(row.path)) ?? [] },
  }));
  const refused = changes.filter(isOutside).map((it) => ({ ...it, group: it.path, refusal: OUTSIDE }));
  return { ...plan, changes: [...rows, ...refused], renames, isOnlyCopy: true };
}

export async function finishTask(
  context: SessionContext,
  { branch, discard, ...writing }: FinishInput,
): Promise<Finished> {
  const { engine, session, at } = context;
  const task = await requireTask(context);
  const end = async (finished: Omit<Finished, 'session'>): Promise<Finished> => {
    if (finished.status !== 'merged') await noteLeftBehind(session, task);
    await engine.host.agents.release?.(task.root);
    await removeTaskFolder(engine.store.home, session.id);
    session.changes.fire();
    return { ...finished, session };
  };
  if (discard) return end({ status: 'discarded', reports: [] });
  const work = await requireWork(context, task, branch === undefined ? 'merge' : 'branch');
  if (branch !== undefined) {
    const earlier = (await changesBefore(engine.store, session, task)).map((it) => ({
      ...it,
      path: posix.join(work.below, it.path),
    }));
    const leftOut = await commitToBranch(work, earlier, branch, session.tree.title);
    return end({
      status: 'committed',
      reports: [],
      branch,
      leftOut,
      ignored: await saveIgnored(context, work, work.extras),
    });
  }

  const [plan, choice] = [await planMerge(context, task, work), choiceBy(writing)];
  const chosen = new Set(chosenIn(plan, choice).flatMap((group) => group.map(({ path }) => path)));
  const unchosen = plan.changes.filter(({ path }) => !chosen.has(path));
  if (unchosen.length > 0 && !writing.files)
    return {
      session,
      status: 'blocked',
      reports: unchosen.filter((it) => !canBeWritten(it) || it.hold).map(reportOnLeaving),
    };
  const reports = await applyPlan(engine.store, session, plan, choice, at);
  const isWhole = reports.every((it) => it.result === 'marked' || !isUnfinished(it));
  if (!isWhole) return { session, status: 'partly', reports };
  await bringNewRepositories(work);
  const ignored = await saveIgnored(
    context,
    work,
    work.extras.filter(({ before }) => before !== null),
  );
  return end({ status: 'merged', reports, ignored, commits: work.commits });
}

/** Their files have been merged. Their history, as after a scaffolder's `git init`, comes too. */
async function bringNewRepositories({ top, source, nested }: Work): Promise<void> {
  for (const [from, to] of nested.map(
    (path) => [join(top, path, '.git'), join(source, path, '.git')] as const,
  ))
    if (!existsSync(to) && (await stat(from)).isDirectory()) await cp(from, to, { recursive: true });
}

/** The session goes on in the main folder, and its agent has to hear that its edits are not there. */
async function noteLeftBehind(session: Session, task: TaskFolder): Promise<void> {
  const merged = [...writersIn(session, task)].flatMap(([path, out]) =>
    out.length > 0 ? { path, out, in: [] } : [],
  );
  if (merged.length > 0)
    await session.append({
      type: 'restore',
      parentId: session.tree.leafId,
      reason: 'worktree',
      changes: [],
      merged,
    });
}
