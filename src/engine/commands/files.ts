// Bringing files along, and undoing that.
import { CoppiceError } from '../../tree/errors';
import { changesNothing } from '../../tree/file-change';
import { findPoint } from '../../tree/find-turn';
import { count } from '../../tree/text';
import type { Plan, PlannedChange } from '../files/plan/types';
import { describeReports, type FileReport, isUnfinished, wasWritten } from '../files/report';
import type { Choice } from '../files/restore';
import { updateFiles } from '../../ingest/update-files';
import type { Session } from '../../sessions/session';
import { someOf, turnName } from '../../api/wording/sessions';
import type { Offer, Result } from '../../api/wording/notice';
import { folderFor, type Host, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export type RestoreCommand = CommandOf<'bringFiles'> | CommandOf<'undoBringFiles'>;

export const UNDO_FILES: Offer = { title: 'Undo', command: { type: 'undoBringFiles' } };

/** Files come along, and git is run, only in the session's own folder. */
export function ownFolder(host: Host, session: Session): string | undefined {
  const folder = folderFor(host, session);
  return folder && (folder.standing === 'own' || session.isInSampleFolder) ? folder.root : undefined;
}

export function requireOwnFolder(host: Host, session: Session): string {
  const root = ownFolder(host, session);
  if (root !== undefined) return root;
  if (!host.isTrusted())
    throw new CoppiceError('Coppice changes no files in a workspace that is not trusted.');
  const { workspace } = session.header;
  throw new CoppiceError(
    `This session belongs to ${workspace === null ? 'no folder' : `another folder, ${workspace}`}. Open that folder, or fork the session into this one.`,
  );
}

/** Takes in what transcripts, hooks and killed runs left of a session's files. Whatever plans or shows files does this first. */
export async function learnFiles({ host, store, current }: Scope, session: Session): Promise<Session> {
  const root = ownFolder(host, session);
  await updateFiles(store, session, {
    mayCopyDisk: root !== undefined,
    root,
    transcript: current.sourceOf(session.id),
  });
  return session;
}

/** A reply in any session of the window may be writing to the folder. */
export const isFolderBusy = ({ runs }: Scope): boolean => [...runs.all].some((run) => !run.isAside);

export async function planRestore(
  scope: Scope,
  command: RestoreCommand,
): Promise<{ plan: Plan; to?: string | null; where: string }> {
  const { here, host, store } = scope;
  const session = await learnFiles(scope, await here.writable());
  const root = requireOwnFolder(host, session);
  const [{ planFiles }, { planUndo }] = await Promise.all([
    import('../files/plan/plan'),
    import('../files/plan/undo'),
  ]);
  if (command.type === 'undoBringFiles') return { plan: await planUndo(session, root), where: '' };
  const { turn, afterMove } = command;
  const to = turn ? findPoint(session.tree, here.entryId, turn) : here.entryId;
  const plan = await planFiles(store, session, root, {
    at: to,
    way: afterMove ? 'move' : 'restore',
    ...afterMove,
  });
  return { plan, to, where: turnName(session.tree, to) };
}

export function choiceBy({
  files,
  force,
  markers,
}: Omit<CommandOf<'undoBringFiles'>, 'type'>): (change: PlannedChange) => Choice {
  const agreed = files && new Map(files.map(({ path, before }) => [path, before]));
  return ({ path, before, hold }) => {
    if (agreed && agreed.get(path) !== before) return 'leave';
    if (hold === 'conflict') return markers ? 'mark' : force ? 'write' : 'leave';
    return !hold || agreed || force ? 'write' : 'leave';
  };
}

/** What can be done next, after files were written. `again` is the command that plans the same once more. */
export function offersAfter(reports: FileReport[], again: RestoreCommand): Offer[] {
  const marked = reports.filter(({ result }) => result === 'marked').map(({ path }) => path);
  const text = `These files have conflict markers: ${marked.join(', ')}. “yours” is my edit, and the other side is how the file should otherwise be. Resolve each conflict so that both are served, and remove the markers.`;
  return [
    reports.some(({ result }) => result === 'kept') && { title: 'Resolve…', command: again },
    marked.length > 0 && ({ title: 'Ask the agent', command: { type: 'prompt', text } } as const),
    again.type === 'bringFiles' && reports.some(wasWritten) && UNDO_FILES,
  ].filter((offer) => offer !== false);
}

export async function restoreFiles(scope: Scope, command: RestoreCommand): Promise<Result> {
  const { files, force, markers, ...again } = command;
  const { plan, to, where } = await planRestore(scope, command);
  const { applyPlan, passOver } = await import('../files/restore');
  const session = scope.here.require();
  const reports = await applyPlan(scope.store, session, plan, choiceBy(command), to);
  const resultOf = new Map(reports.map(({ path, result }) => [path, result]));
  const kept = plan.changes.filter((it) => resultOf.get(it.path) === 'kept' && !changesNothing(it));
  if (to === undefined && files) await passOver(session, kept);

  const edited = plan.changes.filter(({ path }) => !resultOf.has(path)).map(({ path }) => path);
  const left = reports.filter(isUnfinished).length;
  const { gap, otherBranch } = plan;
  const brought =
    left > 0
      ? `${count(left, 'file was', 'files were')} not brought to ${where}.`
      : reports.length > 0
        ? `Files at ${where}.`
        : (gap ?? otherBranch ?? edited.length > 0)
          ? 'No file was changed.'
          : `Your files already stand as they did at ${where}.`;
  const undone =
    reports.length === 0
      ? 'There is nothing to undo.'
      : left === 0
        ? 'Undone.'
        : reports.some(wasWritten)
          ? 'Undone only in part.'
          : 'Nothing was undone.';
  const notes = [otherBranch, gap, edited.length > 0 && `Your later edits stay in ${someOf(edited)}.`].filter(
    (it) => typeof it === 'string',
  );
  return {
    type: reports.some(({ result }) => result === 'failed') ? 'failed' : 'done',
    message: [to === undefined ? undone : brought, describeReports(reports), ...notes]
      .filter(Boolean)
      .join(' '),
    offers: offersAfter(reports, again).filter((offer) => !(files && offer.command === again)),
    files: reports,
    gap,
    notes,
  };
}
