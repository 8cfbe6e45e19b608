// Marking changes as reviewed, and rejecting them.
import * as z from 'zod';
import { type InputOf, sessionCommand, type SessionContext } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import type { Transferred } from '../../engine/files/transfer/carry-out';
import { requireOwnFolder } from '../../engine/host';
import { claimIdle } from '../../engine/move';
import { MemoryBlobs } from '../../store/blobs';
import { fileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, changeBetween, stateAfter, stateBefore } from '../../tree/file-change';
import type { Transfer } from '../../tree/transfers';
import { nodesOf } from '../../tree/turns';

export const markReviewed = sessionCommand({
  use: 'writes',
  input: { paths: z.array(z.string()), throughId: z.string() },
  async run({ session, at }, { paths, throughId }) {
    const targetId = session.tree.node(throughId)?.id;
    if (!targetId)
      throw new CoppiceError('That session has changed since this was shown. Look again, and retry.');
    await session.append({ type: 'review', parentId: at, targetId, paths });
    return {};
  },
});

/**
 * `change` takes the file from how it was shown to how it is without what is rejected, and with `from` gives it that
 * name back. Its contents are stored.
 */
const REJECT = { change: fileChange, turnIds: z.array(z.string()) };

export const reject = sessionCommand({
  use: 'writes',
  input: REJECT,
  /** While a reply streams it waits, since the agent would put the change back. */
  async run(context, input): Promise<{ rejected?: Transferred; waiting?: Promise<Transferred> }> {
    const { engine, session } = context;
    if (!session.run) return { rejected: await takeOut(context, input) };
    const waiting = engine.afterRun(session, (later) => takeOut(later, input));
    // Its sender may not be listening yet.
    waiting.catch(() => undefined);
    return { waiting };
  },
});

async function takeOut(
  context: SessionContext,
  { change, turnIds }: InputOf<typeof REJECT>,
): Promise<Transferred> {
  const { engine, session } = context;
  const root = requireOwnFolder(engine.host, session);
  await claimIdle(session);
  await catchUpFiles(engine, session);
  const [{ planSeries }, { carryOut }] = await Promise.all([
    import('../../engine/files/plan/series'),
    import('../../engine/files/transfer/carry-out'),
  ]);
  const turns = turnIds.flatMap((id) => session.tree.turn(id) ?? []);
  const plan = await planSeries(engine.store, session, root, {
    series: [
      change.from === undefined
        ? [change]
        : [
            changeBetween(change.path, stateBefore(change), ABSENT),
            { ...changeBetween(change.from, ABSENT, stateAfter(change)), from: change.path },
          ],
    ],
    blobs: new MemoryBlobs(session.blobs),
  });
  const transfer = { kind: 'revert', turnIds: turns.map(({ id }) => id), isPartial: true } satisfies Transfer;
  return carryOut(
    { ...context, at: session.tree.leafId },
    { source: session, turns: turns.map((turn) => nodesOf(turn)), plan, transfer },
    {},
  );
}
