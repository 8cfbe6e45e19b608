// Trying a prompt several ways at once, following one up, and keeping one.
import { attemptOf, checkOf, verdictOf, waysOf } from '../../tree/attempts';
import { BusyError, CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { freshId } from '../../tree/ids';
import { count, previewOf } from '../../tree/text';
import { divergence, idBefore } from '../../tree/turns';
import { moveLeaf } from '../../engine/move';
import type { Run } from '../../engine/runs/run';
import type { RunEnd } from '../../engine/runs/runs';
import { startAttempt } from './attempt';
import { ignoredOf } from './ignored';
import { TRY_LIMITS } from '../../engine/copies/recipe';
import { requireContent, resolvePrompt } from '../../engine/commands/asking';
import { remember, requireSource } from '../bisect/commands';
import { learnFiles, requireOwnFolder } from '../../engine/commands/files';
import { bringAll } from '../../engine/commands/moving-files';
import { attributed, turnName } from '../../api/wording/sessions';
import type { Result } from '../../api/wording/notice';
import { required, type Scope } from '../../engine/commands/scope';
import type { CommandOf } from '../../api/commands';

type Started = { run: Run; ending: Promise<RunEnd> };

export async function tryWays(scope: Scope, command: CommandOf<'try'>): Promise<Result> {
  const { here, store, host, copies } = scope;
  const { agents = [], recipe = {} } = command;
  const { fewestWays, mostWays } = TRY_LIMITS;
  if (agents.length < fewestWays || agents.length > mostWays)
    throw new CoppiceError(
      `Choose ${fewestWays} to ${mostWays} agents or models, not ${agents.length}. One may come twice.`,
    );
  remember(scope, recipe, agents);
  const { place, ...draft } = await resolvePrompt(scope, command);
  requireContent(draft);
  const source = requireSource(host, here.session);
  const entrants = [];
  for (const agent of agents) entrants.push({ agent, answerer: await host.agents.find(agent) });
  if (!here.session) await here.enter(await store.create(store.newHeader({ workspace: host.workspace })));

  const session = await learnFiles(scope, await here.writable());
  const swept = copies.sweep();
  const shared = { raceId: freshId(8, () => false), draft, place, recipe, source };
  const started: Started[] = [];
  for (const [way, entrant] of entrants.entries())
    started.push(await startAttempt(scope, session, { ...shared, ...entrant, way }));
  await here.enter();
  return underWay(started, '', swept);
}

export async function followUp(scope: Scope, { turn: name, text }: CommandOf<'followUp'>): Promise<Result> {
  const { here, host, state } = scope;
  const session = await here.stored();
  const { turn } = findTurn(session.tree, here.entryId, name);
  const attempt = attemptOf(turn);
  if (!attempt) throw new CoppiceError('That turn is no attempt, so it has no copy to go on in.');
  const draft = { text, attachments: [] };
  requireContent(draft);
  requireEnded(scope, turn.id);
  const source = requireSource(host, session);
  const answerer = await host.agents.find(attempt.agent);
  await session.claim();

  // A journal may come from anyone, so its check runs again only if the user has run that very command here.
  const stored = checkOf(session.tree, turn)?.command;
  const { recipe: usual, seenChecks = [] } = state.values.trying ?? {};
  const isSeen = stored === undefined || seenChecks.includes(stored);
  const recipe = { ...usual, check: isSeen ? (stored ?? usual?.check) : undefined };
  const { folder, ...way } = attempt;
  const entrant = { ...way, answerer, draft, place: { at: turn.last.head.id } };
  const started = await startAttempt(scope, session, { ...entrant, recipe, source });
  const unseen = `Its check, \`${previewOf(stored ?? '')}\`, is not run, as you have never run it here.`;
  return underWay([started], isSeen ? '' : unseen);
}

export async function keep(scope: Scope, { turn: name, force, markers }: CommandOf<'keep'>): Promise<Result> {
  const { here, host, copies } = scope;
  const { head, turn } = findTurn(here.require().tree, here.entryId, required(name, 'a turn'));
  requireEnded(scope, turn.id);
  const session = await here.writable();
  requireOwnFolder(host, session);
  const from = here.entryId;

  await moveLeaf(session, from, head.id, 'branch');
  await here.enter();
  // Kept again, as after a conflict, it crosses its own turns once more.
  const since =
    from === head.id
      ? idBefore(waysOf(session.tree, turn).find((way) => way.includes(turn))?.[0] ?? turn)
      : from;
  const { said, offers, reports } = await bringAll(
    scope,
    session,
    { at: head.id, from: since },
    { force, markers },
  );
  const ignored = await ignoredOf(session, divergence(session.tree.node(since), turn.last).entered);
  const kept = `Kept ${turnName(session.tree, head.id)}; the others stay in the tree.`;
  // Removing large copies takes a while, and nobody has to wait for it.
  const finished = copies.sweep().then((message): Result => ({ type: 'done', message }));
  return {
    type: 'moved',
    message: [kept, said, ignored.said].filter(Boolean).join(' '),
    offers,
    files: [...reports, ...ignored.reports],
    aside: { runs: [], finished },
  };
}

function requireEnded({ here }: Scope, turnId: string): void {
  if (here.require().runningTurnIds.includes(turnId))
    throw new BusyError('That attempt is still running. Stop it or let it finish, then try again.');
}

function underWay(started: Started[], message: string, swept?: Promise<string>): Result {
  const runs = started.map(({ run }) => run);
  const finished = Promise.all(started.map(({ ending }) => ending)).then(async (ends): Promise<Result> => {
    const verdicts = runs.flatMap(({ session: { tree }, at }) => {
      const turn = tree.turn(at);
      const check = turn && checkOf(tree, turn);
      return check ? verdictOf(check) : [];
    });
    const unfinished = ends.filter(({ status }) => status !== 'done').length;
    const facts = [
      verdicts.length > 0 && `${verdicts.filter((it) => it === 'passed').length} passed the check`,
      unfinished > 0 && `${unfinished} did not finish`,
    ].filter(Boolean);
    const ended = `${count(runs.length, 'attempt has', 'attempts have')} ended${facts.length > 0 ? `: ${facts.join(', and ')}` : ''}.`;
    const notices = new Set(
      ends.flatMap(({ notices }, way) => notices.map((notice) => attributed(notice, runs[way]?.agentName))),
    );
    return { type: 'done', message: [ended, ...notices, await swept].filter(Boolean).join('\n') };
  });
  return { type: 'done', message, aside: { runs, finished } };
}
