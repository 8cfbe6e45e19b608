import { sessionCommand, TURN } from '../../engine/command';
import { inCopy, turnToCopy } from '../../engine/copies/background';
import { recipe } from '../../engine/copies/recipe';
import { filesAt } from '../../tree/files-at';

/** Makes a copy of the whole folder as it was at a turn, to open in a window. */
export const copyTurn = sessionCommand({
  use: 'writes',
  input: { turn: TURN.optional(), recipe: recipe.optional() },
  async run(context, { turn, recipe = {} }) {
    const { engine, session } = context;
    const at = await turnToCopy(context, turn);
    const { fillCopy } = await import('../../engine/copies/job');
    return inCopy({ ...context, at }, recipe, async (job) => {
      const unknown = await fillCopy(job, { at, kind: 'exactly' });
      await job.copy.seal();
      engine.copies.holdOpen(job.copy);
      const isExact = filesAt(session.tree, at).isWhole || session.isInSampleFolder;
      return { folder: job.copy.root, at, isExact, unknown };
    });
  },
});
