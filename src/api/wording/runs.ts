// What is said when a run begins, and when it has ended.
import { isUsageLimit } from '../../agents/errors';
import type { Started } from '../../engine/commands/prompts';
import type { RunEnd } from '../../engine/runs/runs';
import { canContinue } from '../../tree/moves';
import { promptedTurn } from '../../tree/turns';
import { failure } from './failure';
import { movedFiles } from './files';
import { CONTINUE, FORK_HERE, type Result, WITH_ANOTHER } from './result';

const LIMITS = {
  untrusted: 'This workspace is not trusted, so the model can read files but not change or run anything.',
  other:
    'This session began outside this folder, so the model can read files but not change or run anything.',
};

export function runBegun(started: Started): Result & { type: 'started' } {
  const { run, session, files, ending } = started;
  const { message = '', files: reports } = files ? movedFiles(session, files) : {};
  return {
    type: 'started',
    message,
    files: reports,
    run,
    finished: ending.then((end) => runEnded(started, end)),
  };
}

function runEnded({ run, session, goal, folder }: Started, { status, error, notices }: RunEnd): Result {
  const last = session.tree.node(run.at)?.head;
  const isUnfinished = goal.type !== 'aside' && canContinue(session.tree, run.at);
  const carryOn = isUnfinished ? [CONTINUE] : [];
  const say = (...more: (string | false)[]): string =>
    [more.filter(Boolean).join(' '), ...notices].filter(Boolean).join('\n');

  if (status !== 'done') {
    const unchanged =
      (goal.type === 'compact' || goal.type === 'carry') &&
      notices.length === 0 &&
      'No summary was made, and nothing has changed.';
    if (status === 'stopped') return { type: 'done', message: say('Stopped.', unchanged), offers: carryOn };
    const failed = failure(error);
    const ways = isUnfinished && isUsageLimit(failed.message) ? [WITH_ANOTHER, CONTINUE] : carryOn;
    return {
      ...failed,
      message: say(failed.message, unchanged),
      offers: failed.offers?.length ? failed.offers : ways,
    };
  }
  // An agent's own command, such as its `/compact`, need not say anything.
  const asked = promptedTurn(session.tree.turn(run.at))?.prompt?.head.preview ?? '';
  const silence =
    last?.type === 'reply' &&
    !last.preview &&
    !(run.program && asked.startsWith('/')) &&
    'The model answered with nothing.';
  if (goal.type !== 'answer' || isUnfinished)
    return { type: 'done', message: say(goal.type === 'aside' && silence), offers: carryOn };

  const limit = folder && folder.standing !== 'own' && session.isNews('limits') ? folder.standing : undefined;
  return {
    type: 'done',
    message: say(silence, limit ? LIMITS[limit] : ''),
    offers: limit === 'other' ? [FORK_HERE] : [],
  };
}
