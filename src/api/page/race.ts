// Attempts side by side, and a check's result.
import { readableError } from '../../agents/errors';
import type { Session } from '../../sessions/session';
import { attemptOf, type Check, checkOf, verdictOf, waysOf } from '../../tree/attempts';
import { summarise, totalUsage } from '../../tree/summary';
import { idBefore, nodesOf, type Turn } from '../../tree/turns';
import { describeEnding } from '../../workspace/shell';
import { changeListOf } from './change-list';
import { saidIn } from './excerpt';
import type { CheckResult, Way } from './views';

export async function checkResultOf(
  session: Session,
  check: Check | undefined,
): Promise<CheckResult | undefined> {
  if (!check) return undefined;
  const output = await session.blob(check.output).then(String, (error: Error) => error.message);
  const { command, duration } = check;
  return {
    command,
    duration,
    output,
    verdict: verdictOf(check),
    ending: describeEnding(check),
  };
}

export const waysAround = (session: Session, turn: Turn): Promise<Way[]> =>
  Promise.all(waysOf(session.tree, turn).map((turns) => wayOf(session, turns, turn)));

async function wayOf(session: Session, turns: Turn[], fallback: Turn): Promise<Way> {
  const [first = fallback, last = fallback] = [turns[0], turns.at(-1)];
  const summaries = turns.map(summarise);
  // The page has a reply that is streaming already.
  const isLive = (id: string): boolean =>
    session.tree.drafts.has(id) && [...session.runs].some((run) => run.turnId === last.id);
  const answer = nodesOf(last).findLast(
    ({ head }) => head.type === 'reply' && (head.preview ?? head.status) && !isLive(head.id),
  );
  const [reply] = await session.read(answer ? [answer] : []);
  // A way of one turn starts from the files as it found them, with the user's edits.
  const from = turns.length > 1 ? idBefore(first) : undefined;
  return {
    turnIds: turns.map(({ id }) => id),
    agent: attemptOf(first)?.agent ?? '',
    model: summaries.at(-1)?.model,
    duration: summaries.reduce((all, { duration }) => all + duration, 0),
    usage: totalUsage(summaries.flatMap(({ usage }) => usage ?? [])),
    changes: await changeListOf(session, last.last, from),
    from: from === null ? '0' : from,
    check: await checkResultOf(session, checkOf(session.tree, last)),
    reply: reply?.body.text ? saidIn(reply) : undefined,
    error: reply?.body.error && readableError(reply.body.error),
  };
}
