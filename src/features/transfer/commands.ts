// Taking one turn out, and bringing one turn or a whole branch in.
import * as z from 'zod';
import { type InputOf, sessionCommand, type SessionContext, TURN } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import { WRITE_OPTIONS } from '../../engine/files/choice';
import type { PlannedTransfer, Transferred } from '../../engine/files/transfer/carry-out';
import { requireOwnFolder } from '../../engine/host';
import { claimIdle } from '../../engine/move';
import { CoppiceError } from '../../tree/errors';
import { beforeTransfers } from '../../tree/node';
import type { Transfer } from '../../tree/transfers';
import { lineage, nodesOf } from '../../tree/turns';
import { sourceOf, turnsLacking } from './source';

const SHARED = { turn: TURN, paths: z.array(z.string()).optional(), ...WRITE_OPTIONS };
/** `drop` also takes the turn out of what the agent sees. */
const REVERT = { ...SHARED, drop: z.boolean().optional() };
/** `from` is the session that has the turn, if not this one. */
const BRING = { ...SHARED, from: z.string().optional() };

type Input = InputOf<typeof REVERT & typeof BRING>;

/** What a transfer would write, for a host that shows that first. */
export async function previewTransfer(
  context: SessionContext,
  kind: Transfer['kind'],
  { turn, from, paths, drop }: Input,
): Promise<PlannedTransfer> {
  const { engine, session, at } = context;
  requireOwnFolder(engine.host, session);
  const named = await sourceOf(context, turn, from);
  await claimIdle(session);
  await catchUpFiles(engine, session);
  // Importing the session, just now, gave it a new tree.
  const { tree } = named.session;
  const last = tree.node(named.end.id) ?? named.end;
  // A session's last turn stands for all of it, with any revert that came afterwards.
  const isWhole = kind === 'merge' && named.session !== session && beforeTransfers(tree.leaf) === last;
  const source = { ...named, end: (isWhole && tree.leaf) || last };
  const onPath = [...lineage(session.tree.node(at))].find((node) => node.turn === source.end.turn);
  if (drop && !onPath)
    throw new CoppiceError('That turn is not on this branch, so the agent does not see it anyway.');
  const end = (kind === 'revert' && onPath) || source.end;
  const turns = kind === 'merge' ? turnsLacking(session.tree, at, source) : [nodesOf(end.turn, end)];
  const { planTransfer } = await import('./transfer');
  return planTransfer(context, { kind, source: source.session, turns, paths, isDrop: drop });
}

const running =
  (kind: Transfer['kind']) =>
  async (context: SessionContext, input: Input): Promise<Transferred> => {
    const [planned, { carryOut }] = await Promise.all([
      previewTransfer(context, kind, input),
      import('../../engine/files/transfer/carry-out'),
    ]);
    return carryOut(context, planned, input);
  };

export const revert = sessionCommand({ use: 'writes', input: REVERT, run: running('revert') });
export const pick = sessionCommand({ use: 'writes', input: BRING, run: running('pick') });
export const merge = sessionCommand({ use: 'writes', input: BRING, run: running('merge') });
