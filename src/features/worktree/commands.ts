// A task in a worktree of its own, and bringing it back.
import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { sessionCommand, TURN } from '../../engine/command';
import { ForkError } from '../../engine/commands/moves';
import { recipe } from '../../engine/copies/recipe';
import { catchUpFiles } from '../../engine/files/catch-up';
import { WRITE_OPTIONS } from '../../engine/files/choice';
import { forkSession } from '../../engine/fork';
import { requireFolderToCopy } from '../../engine/host';
import { requireIdle } from '../../engine/move';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { taskFolderOf } from '../../workspace/copies/task-folder';

export const startWorktree = sessionCommand({
  use: 'starts',
  /** With a `turn`, it is a fork from there that gets the worktree. */
  input: { turn: TURN.optional(), recipe: recipe.optional() },
  async run(context, { turn, recipe = {} }) {
    const { engine, session: source, at, closeLater } = context;
    requireFolderToCopy(engine.host, source);
    const to = turn ? findTurn(source.tree, at, turn).head.id : at;
    if (!turn && taskFolderOf(engine.store.home, source.id))
      throw new CoppiceError('This session has a worktree already.');
    if (!turn) await requireIdle(source);
    await catchUpFiles(engine, source);
    if (turn) await source.save();
    const forked = turn ? await forkSession(engine.store, source, to, { getsOwnFiles: true }) : undefined;
    if (forked?.type === 'failed') throw new ForkError(forked.cause);
    if (forked) closeLater(forked.fork);

    const session = forked?.fork ?? source;
    const { makeWorktree } = await import('./make');
    try {
      const root = await makeWorktree(context, session.id, recipe, turn ? to : undefined);
      await session.claim();
      return { session, root };
    } catch (error) {
      // Without its worktree, the fork would take the user's folder for one.
      if (forked) await session.release().then(() => rm(engine.store.home.journal(session.id)));
      throw error;
    }
  },
});

const FINISH = {
  ...WRITE_OPTIONS,
  /** The work is committed to a new git branch of this name, and the main folder stays as it is. */
  branch: z.string().optional(),
  discard: z.boolean().optional(),
};

export const finish = sessionCommand({
  use: 'writes',
  input: FINISH,
  run: async (context, input) => (await import('./finish')).finishTask(context, input),
});
