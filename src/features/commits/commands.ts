import * as z from 'zod';
import { sessionCommand, TURN } from '../../engine/command';
import { CoppiceError } from '../../tree/errors';

export const commit = sessionCommand({
  use: 'reads',
  input: { message: z.string(), turns: z.array(TURN).optional() },
  async run(context, { message, turns }) {
    if (!message.trim()) throw new CoppiceError('A commit needs a message.');
    const [{ planCommit }, { commitFiles }] = await Promise.all([
      import('./commit'),
      import('../../workspace/git/commit'),
    ]);
    const { root, files, rewritten, edited, nested, gap, blobs } = await planCommit(context, turns);
    const { commit, changedByHook } = await commitFiles(root, files, message, blobs);
    context.session.changes.fire();
    return {
      commit,
      files: [...files.keys()].sort(),
      leftOut: { rewritten, edited, nested, gap, changedByHook },
    };
  },
});
