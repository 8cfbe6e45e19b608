import * as z from 'zod';
import { findTurn } from '../../tree/find-turn';
import { sessionCommand, TURN } from '../command';
import { askAboutFiles } from '../files/after-move';

/** Writes the session to a file, or hands a branch back to an agent. */
export const exportTo = sessionCommand({
  use: 'reads',
  input: {
    format: z.string(),
    turn: TURN.optional(),
    out: z.string().optional(),
    overwrite: z.boolean().optional(),
  },
  async run({ engine, session, at: from }, { turn, ...request }) {
    const at = turn === undefined ? from : findTurn(session.tree, from, turn).head.id;
    const [{ exportSession, writerOf }, { noteHandBack }] = await Promise.all([
      import('../export/export'),
      import('../../ingest/import/source-notes'),
    ]);
    const isHandBack = writerOf(request.format) !== undefined;
    await session.save();
    const settleFiles = isHandBack ? await askAboutFiles(engine, session, at) : undefined;
    const exported = await exportSession(session, {
      ...request,
      at,
      surroundings: engine.host.surroundings(),
    });
    if (isHandBack) await noteHandBack(engine.store.home, session.id, exported.path);
    return { ...exported, session, isHandBack, files: await settleFiles?.() };
  },
});
