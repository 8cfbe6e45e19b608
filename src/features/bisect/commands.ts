import * as z from 'zod';
import { sessionCommand, TURN } from '../../engine/command';
import { inCopy, turnToCopy } from '../../engine/copies/background';
import { recipe } from '../../engine/copies/recipe';
import { whyIncomplete } from '../../engine/files/changes';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import { pathTo } from '../../tree/turns';
import { candidatesOn } from './bisection';
import { culpritOf, describeFinding } from './finding';

const UNRECORDED =
  'What commands changed on this path was not recorded, so those files stood as they do now.';
const OUTSIDE =
  'The session began in a subfolder, so the rest of the repository was not recorded, and stood as it does now.';

export const bisect = sessionCommand({
  use: 'writes',
  input: { check: z.string().optional(), turn: TURN.optional(), recipe: recipe.optional() },
  async run(context, { check, turn, recipe }) {
    if (!check?.trim()) throw new CoppiceError('Bisecting needs a check, such as `npm test`.');
    const at = await turnToCopy(context, turn);
    const { session } = context;
    const doubt = (await whyIncomplete(session, pathTo(session.tree.node(at)))) ? ` ${UNRECORDED}` : '';
    if (candidatesOn(session.tree, at).length === 1)
      throw new CoppiceError(
        `No turn on this path is known to have changed a file, so there is nothing to bisect.${doubt}`,
      );

    const { bisectIn } = await import('./bisect');
    return inCopy({ ...context, at }, { ...recipe, check }, async (job, run) => {
      const bisected = await bisectIn(job, run, at, check).finally(() => job.copy.remove());
      const { by, node, snapshot } = culpritOf(bisected.finding) ?? {};
      const outside = job.copy.root === job.copy.top ? '' : ` ${OUTSIDE}`;
      const entry = {
        message: `${describeFinding(bisected)} That took ${count(bisected.runs, 'run')}.${doubt}${outside}`,
        targetId: by === 'turn' || snapshot ? node?.id : undefined,
        mark:
          snapshot && (by === 'git' || by === 'user' || by === 'others')
            ? { snapshotId: snapshot.id, by }
            : undefined,
      };
      await session.append({ type: 'bisect', parentId: at, command: check, ...entry });
      return { bisected, entry };
    });
  },
});
