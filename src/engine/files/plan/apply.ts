// Carries out a plan: save what is there, journal the intent, then write.
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import { groupBy, ifAny } from '../../../tree/collections';
import type { FileChange } from '../../../tree/entries';
import { causeOf, CoppiceError } from '../../../tree/errors';
import {
  changeBetween,
  changesNothing,
  isSameState,
  stateAfter,
  stateBefore,
} from '../../../tree/file-change';
import { DiskReader } from '../../../workspace/disk-reader';
import { clearHalfWritten, refusalOf, writeState } from '../../../workspace/disk-writer';
import { real } from '../../../workspace/paths';
import { FolderActivity, RESTORE } from '../../../workspace/snapshot/activity';
import type { Choice } from '../choice';
import { type FileReport, reportOnLeaving, reportOnWriting } from '../report';
import { canBeWritten, type Plan, type PlannedChange } from './types';

const SKIPPED_HASH_LENGTH = 16;

/** `to` is the entry that the files are brought to, and is left out for an Undo. */
export async function applyPlan(
  { home }: SessionStore,
  session: Session,
  plan: Plan,
  choose: (change: PlannedChange) => Choice,
  to?: string | null,
): Promise<FileReport[]> {
  const { root, blobs, move, transferId, isOnlyCopy, writer = RESTORE } = plan;
  const reports = new Map(
    plan.changes.flatMap((it) => (it.hold === 'edited' ? [] : [[it.path, reportOnLeaving(it)]])),
  );
  const whereItWorks = async (all: Group[], work: (group: Group) => Promise<void>): Promise<Group[]> => {
    const done: Group[] = [];
    for (const group of all) {
      await work(group).then(
        () => done.push(group),
        (error: unknown) =>
          group.forEach(({ path }) => reports.set(path, { path, result: 'failed', cause: causeOf(error) })),
      );
    }
    return done;
  };
  const journal = async (reason: string, rows: PlannedChange[]): Promise<void> => {
    if (rows.length === 0 && !transferId) return;
    const overwritten = rows
      .filter(({ hold, isRescue, takesOnlyCopy }) => isRescue ?? takesOnlyCopy ?? (hold && hold !== 'branch'))
      .map(({ path }) => path);
    const written = new Set(rows.map(({ path }) => path));
    const skipped = plan.changes.flatMap(({ path, before }) =>
      written.has(path) ? [] : { path, hash: before && before.slice(0, SKIPPED_HASH_LENGTH) },
    );
    await session.append({
      type: 'restore',
      parentId: session.tree.leafId,
      reason,
      changes: rows.map(asChange),
      to,
      move: move && { ...move, skipped: ifAny(skipped) },
      transferId,
      isOnlyCopy,
      merged: rows.flatMap(({ path, merged, passed = [] }) =>
        merged ? [{ path, ...merged }, ...passed] : passed,
      ),
      overwritten: ifAny(overwritten),
      marked: ifAny(rows.flatMap(({ path, marked }) => (marked ? path : []))),
      renames: ifAny(plan.renames),
    });
  };
  const requireUnchanged = async (group: Group): Promise<void> => {
    const disk = new DiskReader(root).tellApart(group.map(({ path }) => path));
    for (const change of group) {
      if (!isSameState(await disk.read(change.path, blobs), stateBefore(change)))
        throw new CoppiceError('It changed after the preview.');
    }
  };

  // The restore before may have been killed at a file that this one need not write.
  const disk = new DiskReader(root);
  for (const { path } of session.tree.entriesOf('restore').at(-1)?.changes ?? [])
    if (!refusalOf(path)) await clearHalfWritten(disk, path).catch(() => undefined);

  const saved = await whereItWorks(chosenIn(plan, choose), async (group) => {
    await requireUnchanged(group);
    await blobs.keep(group.flatMap(({ before, after }) => [before, after]));
  });
  // With this entry durable, a crash at any later point can be undone. An Undo counts only once it is over.
  await journal(to === undefined ? 'undoing' : 'bring', saved.flat());
  await new FolderActivity(home).noteWriting(writer, real(root), saved.flat().map(asChange));
  const written = await whereItWorks(saved, async (group) => {
    await requireUnchanged(group);
    await writeTogether(plan, group);
    for (const change of group) reports.set(change.path, reportOnWriting(change));
  });
  if (to === undefined) await journal('undo', written.flat());
  return [...reports.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

type Group = PlannedChange[];

export const asChange = (row: PlannedChange): FileChange =>
  changeBetween(row.path, stateBefore(row), stateAfter(row));

export function chosenIn({ changes }: Plan, choose: (change: PlannedChange) => Choice): Group[] {
  return [...groupBy(changes, ({ group }) => group).values()].flatMap((group) => {
    const choices = group.map((change) => (changesNothing(change) ? 'write' : choose(change)));
    const isMarked = choices.includes('mark') && group.some(({ marked }) => marked);
    if (!group.every(canBeWritten) || !(isMarked || choices.every((it) => it === 'write'))) return [];
    return [
      group.map((it) => (isMarked && it.marked ? { ...it, after: it.marked } : { ...it, marked: undefined })),
    ];
  });
}

/** Deletions first, as a file may give way to a folder, or a folder to a file. */
export const inWritingOrder = <Change extends FileChange>(changes: Change[]): Change[] =>
  changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));

async function writeTogether({ root, blobs }: Plan, group: Group): Promise<void> {
  const done: FileChange[] = [];
  try {
    for (const change of inWritingOrder(group)) {
      if (changesNothing(change)) await clearHalfWritten(new DiskReader(root), change.path);
      else await writeState(root, change.path, stateAfter(change), blobs);
      done.unshift(change);
    }
  } catch (error) {
    // If this fails too, Undo still has all that was there.
    for (const change of done)
      await writeState(root, change.path, stateBefore(change), blobs).catch(() => undefined);
    throw error;
  }
}

/** Settles files of an Undo that the user chose to keep, so that the next Undo goes further back. */
export async function passOver(session: Session, kept: FileChange[]): Promise<void> {
  const changes = kept.map(({ path, before }) => ({ path, before, after: before }));
  if (changes.length > 0)
    await session.append({
      type: 'restore',
      parentId: session.tree.leafId,
      reason: 'undo',
      changes,
      merged: [],
    });
}
