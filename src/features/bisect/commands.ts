// The commands that look at turns in a scratch copy: bisecting, and opening one in a window.
import { candidatesOn } from './bisection';
import { CoppiceError } from '../../tree/errors';
import { filesAt } from '../../tree/files-at';
import { findPoint } from '../../tree/find-turn';
import { count } from '../../tree/text';
import { pathTo } from '../../tree/turns';
import { ScratchCopy } from '../../workspace/copies/scratch-copy';
import { whyIncomplete } from '../../engine/files/changes';
import type { Session } from '../../sessions/session';
import type { Run } from '../../engine/runs/run';
import { bisect } from './bisect';
import { culpritOf, describeFinding, offersFor } from '../../api/wording/bisect';
import type { Recipe } from '../../engine/copies/recipe';
import { fillCopy, type Site } from '../../engine/copies/site';
import { failure } from '../../api/wording/failure';
import { learnFiles, requireOwnFolder } from '../../engine/commands/files';
import { someOf, turnName } from '../../api/wording/sessions';
import type { Result } from '../../api/wording/notice';
import { folderFor, type Host, type Scope } from '../../engine/commands/scope';
import type { CommandOf } from '../../api/commands';

const MOST_SEEN = 20;
const UNRECORDED =
  'What commands changed on this path was not recorded, so those files stood as they do now.';
const NO_SNAPSHOT = 'That turn has no snapshot, so what no turn is known to have changed is as it is now.';

export async function findBreak(
  scope: Scope,
  { check, turn, recipe: given }: CommandOf<'bisect'>,
): Promise<Result> {
  if (!check?.trim()) throw new CoppiceError('Bisecting needs a check, such as `npm test`.');
  const recipe = { ...given, check };
  remember(scope, recipe);
  const { session, at } = await turnToCopy(scope, turn);
  const { tree } = session;
  const doubt = (await whyIncomplete(session, pathTo(tree.node(at)))) ? ` ${UNRECORDED}` : '';
  if (candidatesOn(tree, at).length === 1)
    throw new CoppiceError(
      `No turn on this path is known to have changed a file, so there is nothing to bisect.${doubt}`,
    );

  return inCopy(scope, session, at, recipe, async (site, run) => {
    const bisected = await bisect(site, run, at, check).finally(() => site.copy.remove());
    const { by, node, snapshot } = culpritOf(bisected.finding) ?? {};
    const result = {
      message: `${describeFinding(bisected)} That took ${count(bisected.runs, 'run')}.${doubt}`,
      targetId: by === 'turn' || snapshot ? node?.id : undefined,
      mark:
        snapshot && (by === 'git' || by === 'user' || by === 'others')
          ? { snapshotId: snapshot.id, by }
          : undefined,
    };
    await session.append({ type: 'bisect', parentId: at, command: check, ...result });
    return { type: 'done', message: result.message, offers: offersFor(session.tree, result), bisected };
  });
}

export async function copyForWindow(
  scope: Scope,
  { turn, recipe = {} }: CommandOf<'openInWindow'>,
): Promise<Result> {
  remember(scope, { ...recipe, check: scope.state.values.trying?.recipe.check });
  const { session, at } = await turnToCopy(scope, turn);
  return inCopy(scope, session, at, recipe, async (site) => {
    const unknown = await fillCopy(site, { at, way: 'exactly' });
    await site.copy.seal();
    scope.copies.holdOpen(site.copy);
    const sentences = [
      `A copy of the workspace as it was at ${turnName(session.tree, at)} is ready.`,
      !filesAt(session.tree, at).isWhole && !session.isInSampleFolder && NO_SNAPSHOT,
      unknown.length > 0 && `Not known there, and so copied as they are now: ${someOf(unknown)}.`,
    ];
    return { type: 'done', message: sentences.filter(Boolean).join(' '), folder: site.copy.root };
  });
}

async function turnToCopy(
  scope: Scope,
  turn: string | undefined,
): Promise<{ session: Session; at: string | null }> {
  const { here, host } = scope;
  const at = turn ? findPoint(here.require().tree, here.entryId, turn) : here.entryId;
  requireSource(host, here.require());
  const session = await here.stored();
  await session.claim();
  return { session: await learnFiles(scope, session), at };
}

/** It is a run without an agent, so that it shows on the tree, can be stopped, and ends with the window. */
async function inCopy(
  { host, store, runs }: Scope,
  session: Session,
  at: string | null,
  recipe: Recipe,
  work: (site: Site, run: Run) => Promise<Result>,
): Promise<Result> {
  const copy = await ScratchCopy.reserve(store.home, requireSource(host, session));
  const run = await runs.begin(session, at, true);
  const { signal } = run;
  const finished = work({ store, session, copy, recipe, signal, report: (text) => run.report(text) }, run)
    .catch(async (error: unknown): Promise<Result> => {
      await copy.remove().catch(() => undefined);
      return signal.aborted ? { type: 'done', message: 'Stopped.' } : failure(error);
    })
    .finally(() => run.end());
  return { type: 'done', message: '', aside: { runs: [run], finished } };
}

/** The folder to copy. Git and the user's commands run in it, so it has to be trusted. */
export function requireSource(host: Host, session: Session | undefined): string {
  if (!host.isTrusted())
    throw new CoppiceError(
      'Coppice makes no copy of a workspace that is not trusted, and runs nothing in one.',
    );
  const root = session ? requireOwnFolder(host, session) : folderFor(host, session)?.root;
  if (root === undefined) throw new CoppiceError('There is no folder to copy. Open one first.');
  return root;
}

export function remember({ state }: Scope, recipe: Recipe, agents = state.values.trying?.agents ?? []): void {
  const seen = new Set([recipe.check ?? [], state.values.trying?.seenChecks ?? []].flat());
  state.update({ trying: { recipe, agents, seenChecks: [...seen].slice(0, MOST_SEEN) } });
}
