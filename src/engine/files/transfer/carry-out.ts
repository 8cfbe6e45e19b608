// Carrying out a revert, a pick or a merge as one step, for the files and the context.
import { existsSync } from 'node:fs';
import type { Session } from '../../../sessions/session';
import type { Body } from '../../../tree/entries';
import { droppedOn, type Transfer, transferOf } from '../../../tree/transfers';
import { lineage, type Node } from '../../../tree/turns';
import { noticeKey, noticesIn } from '../../../workspace/hook/notices';
import type { SessionContext } from '../../command';
import { choiceBy, type WriteOptions } from '../choice';
import { withOnlyHunks } from '../hunks';
import { staleFiles } from '../left-behind';
import { applyPlan, asChange, chosenIn } from '../plan/apply';
import { canBeWritten, type Plan } from '../plan/types';
import { relativesOf } from '../relatives';
import { type FileReport, reportOnLeaving } from '../report';
import { RunRecorder } from '../run-recorder';
import { briefingOf, headlineOf } from './briefing';

export interface PlannedTransfer {
  source: Session;
  /** The entries of each turn, oldest first. */
  turns: Node[][];
  plan: Plan;
  transfer: Transfer;
}

export interface Transferred {
  session: Session;
  kind: Transfer['kind'];
  /** `blocked` has written nothing, and its reports say which files are in the way. */
  status: 'done' | 'nothing new' | 'blocked';
  headline: string;
  reports: FileReport[];
  gap: string | undefined;
  /** The files that it would have changed, but which were so already. */
  unchanged?: string[];
  /** The end of what came in, where that is in this session. */
  fromId: string | undefined;
  /** Its own entry, once it is done. */
  id?: string;
}

/** Unless the user has gone through its files, it is written whole or not at all. */
export async function carryOut(
  context: SessionContext,
  planned: PlannedTransfer,
  writing: WriteOptions,
): Promise<Transferred> {
  const { engine, session, at } = context;
  const { source, turns, plan } = planned;
  const { kind } = planned.transfer;
  const hunks = new Map(writing.files?.map((it) => [it.path, it.hunks]));
  const rows = await Promise.all(
    plan.changes.map((row) => withOnlyHunks(plan.blobs, row, hunks.get(row.path))),
  );
  const chosen = chosenIn({ ...plan, changes: rows }, choiceBy(writing)).flat();
  const left = rows.filter(({ path }) => !chosen.some((it) => it.path === path));
  const isPartial =
    planned.transfer.isPartial ?? (left.length > 0 || [...hunks.values()].some(Boolean) || undefined);
  const transfer = { ...planned.transfer, isPartial };
  const fromId = source === session ? turns.at(-1)?.at(-1)?.id : undefined;
  const answer = { session, kind, headline: headlineOf({ transfer, source, turns }), gap: plan.gap, fromId };

  if (!writing.files && left.length > 0) {
    const obstacles = left.filter((it) => !canBeWritten(it) || it.hold);
    return { ...answer, status: 'blocked', reports: obstacles.map(reportOnLeaving) };
  }
  if (chosen.length === 0 && (rows.length > 0 ? !transfer.isDrop : !addsToContext(context, transfer)))
    return { ...answer, status: 'nothing new', reports: [] };

  const changes = chosen.map(asChange);
  const stale = staleFiles(session.tree, await relativesOf(engine.store, session), at);
  await plan.blobs.keep(changes.flatMap(({ before, after }) => [before, after]));
  const body = await briefingOf({ transfer, source, turns, changes, blobs: plan.blobs });
  const id = await session.append({
    type: 'branch_summary',
    parentId: at,
    fromId: fromId ?? null,
    transfer,
    changes,
    body,
  });
  await tellTerminal(context, id, body);
  const recorder = new RunRecorder(engine.store.home, { session, at: id, isInCopy: false });
  await recorder.start(plan.root, stale);
  const steps = chosen.map((row) => ({ ...row, merged: { out: [], in: [id] } }));
  const own = { ...plan, changes: steps, transferId: id, writer: session.id };
  const reports = await applyPlan(
    engine.store,
    session,
    own,
    (row) => (row.marked ? 'mark' : 'write'),
    id,
  ).finally(() => recorder.end());
  return { ...answer, status: 'done', reports, id, unchanged: plan.unchanged };
}

/** Where no file would change: whether the agent would still learn something, or forget it. */
function addsToContext(
  { session: { tree }, at }: SessionContext,
  { kind, turnIds, isDrop }: Transfer,
): boolean {
  const path = [...lineage(tree.turn(at))];
  const dropped = droppedOn(tree, path);
  const seen = path.filter((turn) => !dropped.has(turn));
  if (kind === 'revert') return !!isDrop && seen.some(({ id }) => turnIds.includes(id));
  const known = new Set(
    seen.flatMap((turn) => [
      turn.id,
      ...(transferOf(turn)?.kind === 'revert' ? [] : (transferOf(turn)?.turnIds ?? [])),
    ]),
  );
  return turnIds.some((id) => !known.has(id)) || (kind === 'merge' && turnIds.length > 0);
}

/** An agent that runs in a terminal never reads the journal, so its hook passes the news on with its next prompt. */
async function tellTerminal(
  { engine, session }: SessionContext,
  transferId: string,
  { text, notice }: Body,
): Promise<void> {
  const [{ home }, own] = [engine.store, session.header.importedFrom];
  if (own && notice && existsSync(home.hook))
    await noticesIn(home).write(noticeKey(own.id, transferId), { text: `[${text}.]\n\n${notice}` });
}
