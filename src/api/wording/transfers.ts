// What is said of a revert, a pick and a merge.
import { wasWritten } from '../../engine/files/report';
import type { Transferred } from '../../features/transfer/transfer';
import type { CommandOf } from '../commands';
import { describeReports } from './file-lists';
import { offersAfter, UNDO } from './files';
import { type Offer, type Result, sentences } from './result';

export type TransferCommand = CommandOf<'revert'> | CommandOf<'pick'> | CommandOf<'merge'>;

const NOTHING_NEW = {
  revert: 'Your files have none of that turn’s changes, so there is nothing to take out.',
  pick: 'This branch has that turn already.',
  merge: 'This branch has all of that one already.',
};

export function transferred(
  { kind, status, headline, reports, gap, fromId }: Transferred,
  command: TransferCommand,
): Result {
  if (status === 'nothing new')
    return {
      type: 'done',
      message: sentences(command.files ? 'Nothing was changed.' : NOTHING_NEW[kind], gap),
      files: [],
      gap,
    };
  if (status === 'blocked') {
    const message = sentences('Nothing was changed.', describeReports(reports));
    return { type: 'failed', message, files: reports, offers: offersAfter(reports, command) };
  }
  const summary: Offer[] =
    kind === 'merge' && fromId ? [{ title: 'Add a summary', command: { type: 'carry', turn: fromId } }] : [];
  return {
    type: 'moved',
    message: sentences(
      `${headline}.`,
      describeReports(reports, 'Changed'),
      !reports.some(wasWritten) && 'No file was changed.',
      gap,
    ),
    offers: [UNDO, ...offersAfter(reports, command), ...summary],
    files: reports,
    gap,
  };
}
