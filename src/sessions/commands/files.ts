// Bringing files along, and undoing that.
import { BusyError, CoppiceError } from '../../tree/errors';
import { findPoint } from '../../tree/find-turn';
import { count } from '../../tree/text';
import { Checkout } from '../../workspace/checkout';
import { planBringing, type PlannedChange, planUndo } from '../files/plan';
import { describeReports, isUnfinished, wasWritten } from '../files/report';
import { applyRestore, passOver } from '../files/restore';
import { updateFiles } from '../files/update';
import type { Session } from '../open/session';
import { turnName } from './notices';
import type { Offer, Result } from './result';
import { folderFor, type Host, type Scope } from './scope';
import type { CommandOf } from './table';

export type RestoreCommand = CommandOf<'bringFiles' | 'undoBringFiles'> & { turn?: string };

export const UNDO_FILES: Offer = { title: 'Undo', command: { type: 'undoBringFiles' } };

/** Files come along only in the session's own folder. */
export function checkoutFor(host: Host, session: Session): Checkout | undefined {
  const folder = folderFor(host, session);
  return folder && (folder.standing === 'own' || session.isInSampleFolder)
    ? new Checkout(folder.root)
    : undefined;
}

export function requireCheckout(host: Host, session: Session): Checkout {
  const checkout = checkoutFor(host, session);
  if (checkout) return checkout;
  if (!host.isTrusted())
    throw new CoppiceError('Coppice changes no files in a workspace that is not trusted.');
  const { workspace } = session.header;
  throw new CoppiceError(
    `This session belongs to ${workspace === null ? 'no folder' : `another folder, ${workspace}`}. Open that folder, or fork the session into this one.`,
  );
}

/** Takes in what transcripts and hooks say of a session's files. Whatever plans or shows files does this first. */
export async function learnFiles({ host, store, current }: Scope, session: Session): Promise<Session> {
  const mayCopyDisk = checkoutFor(host, session) !== undefined;
  await updateFiles(store, session, { mayCopyDisk, transcript: current.sourceOf(session.id) });
  return session;
}

/** A reply in any session of the window may be writing to the folder. */
export const isFolderBusy = ({ runs }: Scope): boolean => [...runs.all].some((run) => !run.isAside);

export function requireIdleFolder(scope: Scope): void {
  if (isFolderBusy(scope))
    throw new BusyError('A reply of another session is still working in this folder. Let it finish first.');
}

export async function planFiles(
  scope: Scope,
  command: RestoreCommand,
): Promise<{ checkout: Checkout; plan: PlannedChange[]; where: string }> {
  const { here, host, store } = scope;
  const session = await learnFiles(scope, await here.writable());
  const checkout = requireCheckout(host, session);
  requireIdleFolder(scope);
  if (command.type === 'undoBringFiles')
    return { checkout, plan: await planUndo(session, checkout), where: '' };
  const at = command.turn ? findPoint(session.tree, here.entryId, command.turn) : here.entryId;
  return {
    checkout,
    plan: await planBringing(store, session, checkout, { at }),
    where: turnName(session.tree, at),
  };
}

export async function restoreFiles(scope: Scope, command: RestoreCommand): Promise<Result> {
  const { files, force = false } = command;
  const kind = command.type === 'bringFiles' ? 'bring' : 'undo';
  const { checkout, plan, where } = await planFiles(scope, command);
  if (plan.length === 0) {
    const message =
      kind === 'bring' ? `Your files already stand as they did at ${where}.` : 'There is nothing to undo.';
    return { type: 'done', message, files: [] };
  }
  const session = scope.here.require();
  const isChosen = ({ path, before, conflict }: PlannedChange): boolean =>
    files ? files.some((file) => file.path === path && file.before === before) : force || !conflict;
  const reports = await applyRestore(session, checkout, kind, plan, isChosen);
  const kept = plan.filter((_, index) => reports[index]?.result === 'kept');
  if (kind === 'undo' && files) await passOver(session, kept);

  const wrote = reports.some(wasWritten);
  const left = reports.filter(isUnfinished).length;
  const brought =
    left > 0 ? `${count(left, 'file was', 'files were')} not brought to ${where}.` : `Files at ${where}.`;
  const undone = left === 0 ? 'Undone.' : wrote ? 'Undone only in part.' : 'Nothing was undone.';
  return {
    type: reports.some(({ result }) => result === 'failed') ? 'failed' : 'done',
    message: `${kind === 'bring' ? brought : undone} ${describeReports(reports)}`,
    offers: wrote && kind === 'bring' ? [UNDO_FILES] : [],
    files: reports,
  };
}
