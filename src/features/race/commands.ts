// Trying a prompt several ways at once, following one up, and keeping one.
import * as z from 'zod';
import { sessionCommand, TURN } from '../../engine/command';
import { recipe, TRY_LIMITS } from '../../engine/copies/recipe';
import { bringAll } from '../../engine/files/after-move';
import { catchUpFiles } from '../../engine/files/catch-up';
import { CONFLICTS } from '../../engine/files/choice';
import { requireFolderToCopy, requireOwnFolder } from '../../engine/host';
import { claimIdle, moveLeaf } from '../../engine/move';
import { PROMPT, resolvePrompt } from '../../engine/runs/prompt-place';
import type { Run } from '../../engine/runs/run';
import type { RunEnd } from '../../engine/runs/runs';
import type { Session } from '../../sessions/session';
import { attemptOf, checkOf, waysOf } from '../../tree/attempts';
import { BusyError, CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { freshId } from '../../tree/ids';
import type { SessionTree } from '../../tree/tree';
import { divergence, idBefore, lineage, type Turn } from '../../tree/turns';
import { ignoredOf } from './ignored';

export interface Race {
  session: Session;
  runs: Run[];
  /** `copiesLeft` says which earlier copies could not be removed. */
  finished: Promise<{ ends: RunEnd[]; copiesLeft?: string }>;
  /** A check that the journal names, and that is not run. */
  untrustedCheck?: string;
}

function raceOf(
  session: Session,
  started: { run: Run; ending: Promise<RunEnd> }[],
  swept?: Promise<string>,
): Race {
  const endings = Promise.all(started.map(({ ending }) => ending));
  return {
    session,
    runs: started.map(({ run }) => run),
    finished: endings.then(async (ends) => ({ ends, copiesLeft: await swept })),
  };
}

export const race = sessionCommand({
  use: 'starts',
  input: { ...PROMPT, agents: z.array(z.string()).optional(), recipe: recipe.optional() },
  async run(context, { agents = [], recipe = {}, ...asked }): Promise<Race> {
    const { engine, session } = context;
    const { fewestWays, mostWays } = TRY_LIMITS;
    if (agents.length < fewestWays || agents.length > mostWays)
      throw new CoppiceError(
        `Choose ${fewestWays} to ${mostWays} agents or models, not ${agents.length}. One may come twice.`,
      );
    const { place, ...draft } = await resolvePrompt(session, context.at, asked);
    const source = requireFolderToCopy(engine.host, session);
    const entrants = [];
    for (const agent of agents) entrants.push({ agent, answerer: await engine.host.agents.find(agent) });
    await claimIdle(session);
    await catchUpFiles(engine, session);

    const { startAttempt } = await import('./attempt');
    const swept = engine.copies.sweep();
    const shared = { raceId: freshId(8, () => false), draft, place, recipe, source };
    const started = [];
    for (const [way, entrant] of entrants.entries())
      started.push(await startAttempt(context, { ...shared, ...entrant, way }));
    return raceOf(session, started, swept);
  },
});

export const followUp = sessionCommand({
  use: 'writes',
  /** A journal may come from anyone, so the attempt's check runs again only if it is one of `trustedChecks`. */
  input: {
    turn: TURN,
    text: z.string(),
    recipe: recipe.optional(),
    trustedChecks: z.array(z.string()).optional(),
  },
  async run(context, { turn: name, text, recipe: usual, trustedChecks = [] }): Promise<Race> {
    const { engine, session } = context;
    const { turn } = findTurn(session.tree, context.at, name);
    const attempt = attemptOf(turn);
    if (!attempt) throw new CoppiceError('That turn is no attempt, so it has no copy to go on in.');
    const at = turn.last.head.id;
    const { place, ...draft } = await resolvePrompt(session, at, { text });
    requireEnded(session, turn.id);
    const source = requireFolderToCopy(engine.host, session);
    const answerer = await engine.host.agents.find(attempt.agent);

    const stored = checkOf(session.tree, turn)?.command;
    const untrustedCheck = stored !== undefined && !trustedChecks.includes(stored) ? stored : undefined;
    const recipe = { ...usual, check: untrustedCheck === undefined ? (stored ?? usual?.check) : undefined };
    const { folder, ...way } = attempt;
    const { startAttempt } = await import('./attempt');
    const started = await startAttempt(context, { ...way, answerer, draft, place: { at }, recipe, source });
    return { ...raceOf(session, [started]), untrustedCheck };
  },
});

export const keep = sessionCommand({
  use: 'writes',
  input: { turn: TURN, ...CONFLICTS },
  async run({ engine, session, at: from }, { turn: name, ...conflicts }) {
    const { head, turn } = findTurn(session.tree, from, name);
    requireEnded(session, turn.id);
    requireOwnFolder(engine.host, session);
    await moveLeaf(session, from, head.id, 'branch');
    const since = crossingFrom(session.tree, from, turn);
    const files = await bringAll(engine, session, { at: head.id, from: since }, conflicts);
    const ignored = await ignoredOf(session, divergence(session.tree.node(since), turn.last).entered);
    // Removing large copies takes a while, and nobody has to wait for it.
    return { session, to: head.id, files, ignored, copiesLeft: engine.copies.sweep() };
  },
});

/** Where the files are brought from. What the user has done here while the race ran stays in them. */
function crossingFrom(tree: SessionTree, from: string | null, kept: Turn): string | null {
  const [first = kept] = waysOf(tree, kept).find((way) => way.includes(kept)) ?? [];
  // Kept again, as after a conflict, it crosses its own turns once more.
  if (from === kept.last.id) return idBefore(first);
  const path = [...lineage(tree.node(from))];
  const before = path.findIndex(
    ({ turn }) => turn.first.seq < first.first.seq && attemptOf(turn)?.raceId !== attemptOf(kept)?.raceId,
  );
  const meanwhile = before < 0 ? path : path.slice(0, before);
  const hasRival = meanwhile.some(({ turn }) => attemptOf(turn));
  return hasRival || !attemptOf(kept) ? from : (path[before]?.id ?? null);
}

function requireEnded(session: Session, turnId: string): void {
  if (session.runningTurnIds.includes(turnId))
    throw new BusyError('That attempt is still running. Stop it or let it finish, then try again.');
}
