// The commands that move the leaf, and the fork.
import * as z from 'zod';
import type { Session } from '../../sessions/session';
import type { Draft } from '../../tree/draft';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { type MoveReason, retraceTargets } from '../../tree/moves';
import { planRewind, planRewindTo, type Rewind } from '../../tree/rewind';
import { divergence } from '../../tree/turns';
import { type InputOf, sessionCommand, type SessionContext, TURN } from '../command';
import { filesAfterMove, type MovedFiles } from '../files/after-move';
import { catchUpFiles } from '../files/catch-up';
import { forkSession, lastFinishedId } from '../fork';
import { moveLeaf, requireIdle } from '../move';

export interface Moved {
  session: Session;
  from: string | null;
  to: string | null;
  files: MovedFiles | undefined;
}

async function move(
  { engine, session, at }: SessionContext,
  to: string | null,
  reason: MoveReason,
): Promise<Moved> {
  await moveLeaf(session, at, to, reason);
  return { session, from: at, to, files: await filesAfterMove(engine, session, to) };
}

export const branch = sessionCommand({
  use: 'writes',
  input: { turn: TURN },
  run: (context, { turn }) =>
    move(context, findTurn(context.session.tree, context.at, turn).head.id, 'branch'),
});

const REWIND = { by: z.string().optional(), to: TURN.optional() };

/** What a rewind would do, for a host that asks first. */
export async function previewRewind(
  { session, at }: SessionContext,
  { by = '', to }: InputOf<typeof REWIND>,
): Promise<Rewind> {
  await requireIdle(session);
  const { id, tree } = session;
  return to === undefined
    ? planRewind(id, tree, at, by)
    : planRewindTo(id, tree, at, findTurn(tree, at, to).turn);
}

export const rewind = sessionCommand({
  use: 'writes',
  input: REWIND,
  /** `draft` is the first prompt that is left behind. */
  async run(context, input): Promise<Moved & { plan: Rewind; draft: Draft | undefined }> {
    const { session } = context;
    const plan = await previewRewind(context, input);
    const prompt = session.tree.turn(plan.firstLeftId)?.prompt;
    const [left] = prompt ? await session.read([prompt]) : [];
    const draft = left && { text: left.body.text, attachments: left.body.attachments ?? [] };
    return { ...(await move(context, plan.to, 'rewind')), plan, draft };
  },
});

function retrace(context: SessionContext, direction: 'undo' | 'redo'): Promise<Moved> {
  const to = retraceTargets(context.session.tree)[direction];
  if (to === undefined) throw new CoppiceError(`There is no move to ${direction}.`);
  return move(context, to, direction);
}

export const undo = sessionCommand({ use: 'writes', input: {}, run: (context) => retrace(context, 'undo') });
export const redo = sessionCommand({ use: 'writes', input: {}, run: (context) => retrace(context, 'redo') });

export interface Forked extends Moved {
  source: Session;
  /** What the fork lacks. */
  notes: string[];
  /** Why the files at its turn may not be known. */
  gap: string | undefined;
}

export const fork = sessionCommand({
  use: 'reads',
  /** `here` gives the fork the host's folder, in place of its source's. */
  input: { turn: TURN.optional(), here: z.boolean().optional() },
  async run({ engine, session: source, at: from, closeLater }, { turn, here }): Promise<Forked> {
    const to = turn ? findTurn(source.tree, from, turn).head.id : lastFinishedId(source, from);
    await source.save();
    await catchUpFiles(engine, source);
    const forked = await forkSession(
      engine.store,
      source,
      to,
      here ? { workspace: engine.host.workspace } : {},
    );
    if (forked.type === 'failed') throw new ForkError(forked.cause);
    const { fork: session, notes } = forked;
    closeLater(session);
    const files = await filesAfterMove(engine, session, to);
    const { left, entered } = divergence(source.tree.node(from), source.tree.node(to));
    const { whyIncomplete } = await import('../files/changes');
    const gap = here ? undefined : await whyIncomplete(source, [...left, ...entered]);
    return { session, source, from, to, files, notes, gap };
  },
});

export class ForkError extends CoppiceError {
  constructor(cause: string) {
    super(`The fork failed (${cause}).`);
  }
}
