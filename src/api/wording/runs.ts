// What is said when a run has ended.
import type { Folder, Goal } from '../../agents/agent';
import { canContinue } from '../../tree/moves';
import type { Session } from '../../sessions/session';
import type { Run } from '../../engine/runs/run';
import type { RunEnd } from '../../engine/runs/runs';
import { failure } from './failure';
import { CONTINUE, FORK_HERE, type Result } from './notice';

const LIMITS = {
  untrusted: 'This workspace is not trusted, so the model can read files but not change or run anything.',
  other:
    'This session began outside this folder, so the model can read files but not change or run anything.',
};

/** Sessions whose limits have been explained since they were opened. */
const explained = new WeakSet<Session>();

export function reportOn(
  run: Run,
  { status, error, notices }: RunEnd,
  goal: Goal,
  folder: Folder | undefined,
): Result {
  const { session } = run;
  const last = session.tree.node(run.at)?.head;
  const isUnfinished = canContinue(session.tree, run.at);
  const carryOn = isUnfinished ? [CONTINUE] : [];
  const say = (...more: (string | false)[]): string =>
    [more.filter(Boolean).join(' '), ...notices].filter(Boolean).join('\n');

  if (status !== 'done') {
    const unchanged =
      goal.type !== 'answer' && notices.length === 0 && 'No summary was made, and nothing has changed.';
    if (status === 'stopped') return { type: 'done', message: say('Stopped.', unchanged), offers: carryOn };
    const failed = failure(error);
    return {
      ...failed,
      message: say(failed.message, unchanged),
      offers: failed.offers?.length ? failed.offers : carryOn,
    };
  }
  if (goal.type !== 'answer' || isUnfinished) return { type: 'done', message: say(), offers: carryOn };

  const silence = last?.type === 'reply' && !last.preview && 'The model answered with nothing.';
  const limit = folder && folder.standing !== 'own' && !explained.has(session) ? folder.standing : undefined;
  explained.add(session);
  return {
    type: 'done',
    message: say(silence, limit ? LIMITS[limit] : ''),
    offers: limit === 'other' ? [FORK_HERE] : [],
  };
}
