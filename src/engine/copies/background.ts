// Work on a turn in a scratch copy. It is a run without an agent, so that it shows on the tree and can be stopped.
import type { Session } from '../../sessions/session';
import { findPoint } from '../../tree/find-turn';
import { ScratchCopy } from '../../workspace/copies/scratch-copy';
import type { SessionContext } from '../command';
import { catchUpFiles } from '../files/catch-up';
import { requireFolderToCopy } from '../host';
import type { Run } from '../runs/run';
import type { CopyJob } from './job';
import type { Recipe } from './recipe';

export interface Background<End> {
  session: Session;
  at: string | null;
  run: Run;
  /** Rejects when the work fails or is stopped. */
  finished: Promise<End>;
}

/** Resolves with the entry that `turn` names, once all is known of the files there. */
export async function turnToCopy(
  { engine, session, at }: SessionContext,
  turn: string | undefined,
): Promise<string | null> {
  const point = turn ? findPoint(session.tree, at, turn) : at;
  requireFolderToCopy(engine.host, session);
  await session.claim();
  await catchUpFiles(engine, session);
  return point;
}

export async function inCopy<End>(
  { engine: { host, store, runs }, session, at }: SessionContext,
  recipe: Recipe,
  work: (job: CopyJob, run: Run) => Promise<End>,
): Promise<Background<End>> {
  const copy = await ScratchCopy.reserve(store.home, requireFolderToCopy(host, session));
  const run = await runs.begin(session, at, true);
  const finished = work(
    { store, session, copy, recipe, signal: run.signal, report: (text) => run.report(text) },
    run,
  )
    .catch(async (error: unknown) => {
      await copy.remove().catch(() => undefined);
      throw error;
    })
    .finally(() => run.end());
  // Its sender may not be listening yet.
  finished.catch(() => undefined);
  return { session, at, run, finished };
}
