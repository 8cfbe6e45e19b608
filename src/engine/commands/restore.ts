// Restoring the files of a turn, and undoing that.
import * as z from 'zod';
import type { Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { changesNothing } from '../../tree/file-change';
import { lastRestored } from '../../tree/file-undo';
import { findPoint } from '../../tree/find-turn';
import { turnName } from '../../tree/turn-name';
import { lineage } from '../../tree/turns';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { noticeKey, noticesIn } from '../../workspace/hook/notices';
import { type InputOf, sessionCommand, type SessionContext, TURN } from '../command';
import { catchUpFiles } from '../files/catch-up';
import { choiceBy, WRITE_OPTIONS, type WriteOptions } from '../files/choice';
import type { Plan } from '../files/plan/types';
import { type FileReport, isUnfinished, wasWritten } from '../files/report';
import { requireOwnFolder } from '../host';
import { claimIdle, moveLeaf } from '../move';

const RESTORE = {
  turn: TURN.optional(),
  ...WRITE_OPTIONS,
  /** It brings back nothing that was thrown away, and with `from` only crosses the turns from that entry on. */
  afterMove: z.object({ from: z.string().nullable().optional() }).optional(),
};

export interface Planned {
  plan: Plan;
  /** The entry that the files are brought to. An Undo has none. */
  to?: string | null;
}

export interface Restored extends Planned {
  session: Session;
  reports: FileReport[];
}

async function folderOf({ engine, session }: SessionContext): Promise<string> {
  const root = requireOwnFolder(engine.host, session);
  await claimIdle(session);
  await catchUpFiles(engine, session);
  return root;
}

/** What a restore would write, for a host that asks first. */
export async function previewRestore(
  context: SessionContext,
  { turn, afterMove }: InputOf<typeof RESTORE>,
): Promise<Planned> {
  const { engine, session, at } = context;
  const to = turn ? findPoint(session.tree, at, turn) : at;
  const [root, { planFiles }] = await Promise.all([folderOf(context), import('../files/plan/plan')]);
  const target = { at: to, kind: afterMove ? 'move' : 'restore', ...afterMove } as const;
  return { plan: await planFiles(engine.store, session, root, target), to };
}

export async function previewUndo(context: SessionContext): Promise<Planned> {
  const [root, { planUndo }] = await Promise.all([folderOf(context), import('../files/plan/undo')]);
  const [{ store }, { id, tree }] = [context.engine, context.session];
  // A worktree that was finished only in part is still the session's folder.
  const main = lastRestored(tree)?.isFinish ? taskFolderOf(store.home, id)?.original : undefined;
  return { plan: await planUndo(store, context.session, main ?? root) };
}

async function write(
  { engine, session }: SessionContext,
  { plan, to }: Planned,
  writing: WriteOptions,
): Promise<Restored> {
  const { applyPlan } = await import('../files/plan/apply');
  return { session, plan, to, reports: await applyPlan(engine.store, session, plan, choiceBy(writing), to) };
}

export const restore = sessionCommand({
  use: 'writes',
  input: RESTORE,
  run: async (context, input) => write(context, await previewRestore(context, input), input),
});

export const undoRestore = sessionCommand({
  use: 'writes',
  /** With `transferId`, it undoes that transfer or nothing. */
  input: { ...WRITE_OPTIONS, transferId: z.string().optional() },
  async run(context, input) {
    if (input.transferId && input.transferId !== lastRestored(context.session.tree)?.transferId)
      throw new CoppiceError(
        'That is no longer the last change to the files, so nothing was undone. “Coppice: Undo Bringing Files Along” takes changes back in order.',
      );
    const restored = await write(context, await previewUndo(context), input);
    const { transferId } = restored.plan;
    if (transferId && (input.files ?? !restored.reports.some(isUnfinished)))
      await takeOutOfContext(context, transferId, restored);
    if (!input.files) return restored;
    // What the user has left unticked is not offered again.
    const kept = new Set(restored.reports.flatMap(({ path, result }) => (result === 'kept' ? path : [])));
    const { passOver } = await import('../files/plan/apply');
    await passOver(
      context.session,
      restored.plan.changes.filter((it) => kept.has(it.path) && !changesNothing(it)),
    );
    return restored;
  },
});

/** Where turns have followed a transfer, they stay, and it is dropped from what the agent sees. */
async function takeOutOfContext(
  { session, at }: SessionContext,
  transferId: string,
  { plan, reports }: Restored,
): Promise<void> {
  const { tree, header, home } = session;
  if (header.importedFrom) await noticesIn(home).remove(noticeKey(header.importedFrom.id, transferId));
  const node = [...lineage(tree.node(at))].find(({ id }) => id === transferId);
  if (!node) return;
  if (node.id === at) return moveLeaf(session, at, node.parent?.id ?? null, 'branch');
  const { asChange } = await import('../files/plan/apply');
  const written = new Set(reports.filter(wasWritten).map(({ path }) => path));
  await session.append({
    type: 'branch_summary',
    parentId: at,
    fromId: transferId,
    transfer: { kind: 'revert', turnIds: [transferId], isDrop: true },
    changes: plan.changes.filter(({ path }) => written.has(path)).map(asChange),
    body: { text: `Undid ${turnName(tree, transferId)}` },
  });
}
