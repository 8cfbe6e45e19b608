// The words for each answer of the engine's, the same on every surface. They are plain text; backticks mark what to type.
import { describeDiagnosis } from '../../features/doctor/doctor';
import { describeShrinking } from '../../features/doctor/shrink';
import { TRASH_DAYS } from '../../store/trash';
import { someOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import type { AnswerTo, CommandOf, EngineCommandName } from '../commands';
import { bisectBegun, kept, raceBegun, turnCopied } from './copies';
import { describeLeftOut } from './file-lists';
import { restored } from './files';
import { branched, forked, retraced, rewound } from './moves';
import { done, type Result, sentences } from './result';
import { runBegun } from './runs';
import { annotated, describeSync, erased, nameOfSession, notesOnExport } from './sessions';
import { finished, rejected, transferred } from './transfers';

const MOST_FAILURES_NAMED = 3;

export const WORDING: {
  [Name in EngineCommandName]: (answer: AnswerTo<Name>, command: CommandOf<Name>) => Result;
} = {
  prompt: runBegun,
  enqueue: () => done(),
  unqueue: () => done(),
  steer: () => done(),
  resumeQueue: () => done(),
  btw: runBegun,
  retry: runBegun,
  continue: runBegun,
  compact: runBegun,
  carry: runBegun,
  stop: ({ stopped }) => done(stopped > 0 ? '' : 'The reply has ended already.'),
  approve: () => done(),
  takeOver: ({ session }) => ({ type: 'moved', message: `This window now holds “${session.tree.title}”.` }),
  branch: branched,
  rewind: rewound,
  undo: retraced,
  redo: retraced,
  fork: forked,
  bringFiles: restored,
  undoBringFiles: restored,
  revert: transferred,
  pick: transferred,
  merge: transferred,
  markReviewed: () => done(),
  reject: rejected,
  commit: ({ commit, files, leftOut }) =>
    done(sentences(`Committed ${commit.slice(0, 7)}, with ${someOf(files)}.`, describeLeftOut(leftOut))),
  worktree: () => ({ type: 'moved', message: '' }),
  finish: finished,
  try: raceBegun,
  followUp: raceBegun,
  keep: kept,
  bisect: bisectBegun,
  openInWindow: turnCopied,
  label({ session, targetId, label }) {
    const where = turnName(session.tree, targetId);
    return done(label === null ? `Removed the label of ${where}.` : `Labelled ${where} “${label}”.`);
  },
  name: ({ session }) => annotated('Named', session),
  pin: ({ session, pinned }) => annotated(pinned ? 'Pinned' : 'Unpinned', session),
  archive: ({ session, archived }) => annotated(archived ? 'Archived' : 'Unarchived', session),
  export: (exported) => done(sentences(`Exported to ${exported.path}.`, ...notesOnExport(exported))),
  delete: (deleted) => done(`Deleted ${nameOfSession(deleted)}. The trash keeps it for ${TRASH_DAYS} days.`),
  deleteForever: erased,
  emptyTrash: erased,
  shrinkStore: (it) => done(describeShrinking(it)),
  undelete: (session) => done(`${nameOfSession(session)} is back.`),
  sync: (report) =>
    done(
      sentences(
        describeSync(report),
        ...report.failures.slice(0, MOST_FAILURES_NAMED).map(({ message }) => message),
      ),
    ),
  checkSessions: (diagnosis) => done(describeDiagnosis(diagnosis)),
};
