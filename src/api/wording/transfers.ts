// What is said of a revert, a pick and a merge.
import type { AnswerOf } from '../../engine/command';
import { isUnfinished, wasWritten } from '../../engine/files/report';
import type { Transferred } from '../../engine/files/transfer/carry-out';
import type { reject } from '../../features/review/commands';
import type { Finished } from '../../features/worktree/finish';
import { count, someOf } from '../../tree/text';
import type { CommandOf } from '../commands';
import { failure } from './failure';
import { describeReports } from './file-lists';
import { offersAfter, UNDO } from './files';
import { done, type Offer, type Result, sentences } from './result';

export type TransferCommand = CommandOf<'revert'> | CommandOf<'pick'> | CommandOf<'merge'>;

const NOTHING_NEW = {
  revert: 'Your files have none of the changes that are known of that turn, so there is nothing to take out.',
  pick: 'This branch has that turn already.',
  merge: 'This branch has all of that one already.',
};

/** Named so, it needs no preview. */
const undoOf = (transferId: string | undefined): Offer => ({
  title: 'Undo',
  command: { type: 'undoBringFiles', transferId },
});

export function transferred(
  { kind, status, headline, reports, gap, fromId, id: transferId, unchanged = [] }: Transferred,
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
      kind === 'revert' &&
        unchanged.length > 0 &&
        `Its changes were no longer in ${someOf(unchanged)}. If you moved them to another file, they are still there.`,
      gap,
    ),
    offers: [undoOf(transferId), ...offersAfter(reports, command), ...summary],
    files: reports,
    isChosen: command.files !== undefined,
    gap,
  };
}

export function rejected({ rejected, waiting }: AnswerOf<typeof reject>): Result {
  const worded = ({ status, reports, id: transferId }: Transferred): Result => {
    if (status === 'nothing new') return done('That change is gone already.');
    if (status === 'blocked' || reports.some(isUnfinished))
      return { type: 'failed', message: sentences('It was not rejected.', describeReports(reports)) };
    const undo = { ...undoOf(transferId), isLasting: true };
    return { ...done(`Rejected a change in ${someOf(reports.map(({ path }) => path))}.`), offers: [undo] };
  };
  if (rejected) return worded(rejected);
  const background = waiting && { runs: [], finished: waiting.then(worded, failure) };
  return { ...done('It will be rejected when this turn ends.'), background };
}

export function finished(
  { status, reports, branch, leftOut = [], ignored, commits = [] }: Finished,
  command: CommandOf<'finish'>,
): Result {
  const [last, ...earlier] = commits;
  const { saved = [], place, removed = [] } = ignored ?? {};
  const gone = [
    leftOut.length > 0 && `It lacks what you had not committed in ${someOf(leftOut)}.`,
    saved.length > 0 && `Ignored by git, and saved in ${place} instead: ${someOf(saved)}.`,
    removed.length > 0 && `Ignored by git, and removed with the worktree: ${someOf(removed)}.`,
    last !== undefined &&
      `What its ${count(earlier.length + 1, 'commit')} changed came as uncommitted changes. To keep the commits too: git branch NAME ${last.slice(0, 7)}`,
  ];
  if (status === 'discarded') return done('Removed the worktree, with all that was changed in it.');
  if (status === 'committed')
    return done(sentences(`The work is on the git branch ${branch}, and the worktree is removed.`, ...gone));
  const { files, force, markers, ...again } = command;
  const offers = [...(reports.some(wasWritten) ? [UNDO] : []), ...offersAfter(reports, again)];
  const headline = {
    blocked: 'Nothing was merged, and the worktree stays.',
    partly: 'Merged only some files, so the worktree stays.',
    merged:
      reports.length > 0
        ? 'Merged the worktree into the main folder, and removed it.'
        : 'Removed the worktree. The main folder had all of it already.',
  }[status];
  const message = sentences(headline, describeReports(reports, 'Changed'), ...gone);
  return {
    type: status === 'blocked' ? 'failed' : 'done',
    message,
    files: reports,
    isChosen: files !== undefined,
    offers,
  };
}
