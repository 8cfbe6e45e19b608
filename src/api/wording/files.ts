// What is said of the files after a move, a restore or its Undo.
import type { Restored } from '../../engine/commands/restore';
import { differs, type MovedFiles } from '../../engine/files/after-move';
import { type FileReport, isUnfinished, wasWritten, withoutOldNames } from '../../engine/files/report';
import type { Session } from '../../sessions/session';
import { UNKNOWN } from '../../tree/file-change';
import { count, someOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import type { Command, CommandOf } from '../commands';
import { describeReports } from './file-lists';
import { type Offer, type Result, sentences } from './result';

export type RestoreCommand = CommandOf<'bringFiles'> | CommandOf<'undoBringFiles'>;

export const UNDO: Offer = { title: 'Undo', command: { type: 'undoBringFiles' } };

export function movedFiles(
  { tree }: Session,
  move: MovedFiles | undefined,
): { message: string; offers: Offer[]; files: FileReport[] } {
  if (!move) return { message: leftAlone(), offers: [], files: [] };
  const { plan, target, when, reports, isOnOffer } = move;
  const turn = target.at === tree.leafId ? undefined : (target.at ?? '0');
  const command = { type: 'bringFiles', turn, afterMove: { from: target.from } } as const;
  if (!reports)
    return {
      message: leftAlone(move),
      offers: isOnOffer ? [{ title: 'Bring files along', command }] : [],
      files: [],
    };
  const written = withoutOldNames(reports).filter(wasWritten).length;
  const brought =
    written > 0 && `Brought ${count(written, 'file')} to how ${written === 1 ? 'it' : 'they'} stood ${when}.`;
  return {
    message: sentences(brought, describeReports(reports), plan.otherBranch, plan.gap),
    offers: offersAfter(reports, command),
    files: reports,
  };
}

function leftAlone(move?: MovedFiles): string {
  const { changes = [], otherBranch, gap } = move?.plan ?? {};
  const { length } = withoutOldNames(changes).filter(differs);
  const conflicts = withoutOldNames(changes).filter(({ hold }) => hold === 'conflict').length;
  const differ = `${count(length, 'file differs', 'files differ')} from how ${length === 1 ? 'it' : 'they'} stood ${move?.when}`;
  const edited = length === 1 ? ', and has a conflict' : `, ${conflicts} with a conflict`;
  const unknown = changes
    .filter(({ after, refusal }) => after === UNKNOWN && !refusal)
    .map(({ path }) => path);
  return sentences(
    'Your files were not changed.',
    length > 0 && `${differ}${conflicts > 0 ? edited : ''}.`,
    otherBranch,
    unknown.length > 0 ? `Not known there: ${someOf(unknown)}.` : gap,
  );
}

/** `again` is the command that plans the same once more. */
export function offersAfter(reports: FileReport[], again: Command): Offer[] {
  const marked = reports.filter(({ result }) => result === 'marked').map(({ path }) => path);
  const text = `These files have conflict markers: ${marked.join(', ')}. “yours” is my edit, and the other side is how the file should otherwise be. Resolve each conflict so that both are served, and remove the markers.`;
  return [
    reports.some(({ result }) => result === 'kept') && { title: 'Resolve…', command: again },
    marked.length > 0 && ({ title: 'Ask the agent', command: { type: 'prompt', text } } as const),
    again.type === 'bringFiles' && reports.some(wasWritten) && UNDO,
  ].filter((offer) => offer !== false);
}

export function restored({ session, plan, to, reports }: Restored, command: RestoreCommand): Result {
  const { files, force, markers, ...asked } = command;
  // Without its transfer's id, an Undo shows its conflicts first.
  const again = asked.type === 'undoBringFiles' ? { type: asked.type } : asked;
  const { gap, otherBranch } = plan;
  const reported = new Set(reports.map(({ path }) => path));
  const edited = plan.changes.map(({ path }) => path).filter((path) => !reported.has(path));
  const isFinishUndone = to === undefined && plan.changes.some(({ takesOnlyCopy }) => takesOnlyCopy);
  const notes = [
    otherBranch,
    gap,
    edited.length > 0 && `Your later edits stay in ${someOf(edited)}.`,
    isFinishUndone && 'Undoing once more brings the worktree’s files back.',
  ].filter((it) => typeof it === 'string');
  const headline =
    to === undefined ? undone(reports, plan) : brought(reports, turnName(session.tree, to), notes);
  return {
    type: reports.some(({ result }) => result === 'failed') ? 'failed' : 'done',
    message: sentences(headline, describeReports(reports), ...notes),
    offers: [
      ...offersAfter(reports, again).filter((offer) => !(files && offer.command === again)),
      ...(isFinishUndone ? [{ ...UNDO, title: 'Bring them back' }] : []),
    ],
    files: reports,
    isChosen: files !== undefined,
    gap,
    notes,
  };
}

function brought(reports: FileReport[], where: string, notes: string[]): string {
  const left = reports.filter(isUnfinished).length;
  if (left > 0) return `${count(left, 'file was', 'files were')} not brought to ${where}.`;
  if (reports.length > 0) return `Files at ${where}.`;
  return notes.length > 0
    ? 'No file was changed.'
    : `Your files already match ${where}, apart from any changes by you or by git.`;
}

function undone(reports: FileReport[], { transferId }: Restored['plan']): string {
  if (reports.length === 0 && !transferId) return 'There is nothing to undo.';
  if (!reports.some(isUnfinished)) return 'Undone.';
  return reports.some(wasWritten) ? 'Undone only in part.' : 'Nothing was undone.';
}
