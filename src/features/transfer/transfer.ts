// Planning a transfer against the disk, and carrying it out as one step.
import type { SessionContext } from '../../engine/command';
import { whyIncomplete } from '../../engine/files/changes';
import { choiceBy, type Writing } from '../../engine/files/choice';
import { withOnlyHunks } from '../../engine/files/hunks';
import { staleFiles } from '../../engine/files/left-behind';
import { planSeries } from '../../engine/files/plan/series';
import { canBeWritten, type Plan } from '../../engine/files/plan/types';
import { relativesOf } from '../../engine/files/relatives';
import { type FileReport, reportOnLeaving } from '../../engine/files/report';
import { applyPlan, asChange, chosenIn } from '../../engine/files/restore';
import { RunRecorder } from '../../engine/files/run-recorder';
import { requireOwnFolder } from '../../engine/host';
import type { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { reversed, UNKNOWN } from '../../tree/file-change';
import { previewOf } from '../../tree/text';
import { droppedOn, type Transfer, transferOf } from '../../tree/transfers';
import { lineage, type Node } from '../../tree/turns';
import { findRenames } from '../../workspace/merge/renames';
import { briefingOf, headlineOf } from './briefing';
import { seriesOf } from './source';

export interface Wanted {
  kind: Transfer['kind'];
  source: Session;
  /** The entries of each turn, oldest first. */
  turns: Node[][];
  /** Only these files, or those in these folders. */
  paths?: string[];
  isDrop?: boolean;
}

export interface PlannedTransfer extends Wanted {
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
  /** The end of what came in, where that is in this session. */
  fromId: string | undefined;
}

export async function planTransfer(
  { engine, session }: SessionContext,
  wanted: Wanted,
): Promise<PlannedTransfer> {
  const { kind, source, turns, paths, isDrop } = wanted;
  const blobs = new MemoryBlobs(session.blobs);
  const all = seriesOf(source, turns, session);
  // A session that is only followed has its contents in memory.
  for (const hash of source.isSaved ? [] : all.flat().flatMap(({ before, after }) => [before, after]))
    if (hash && hash !== UNKNOWN) await blobs.put(await source.blob(hash));
  const chosen = paths ? await onlyPaths(blobs, all, paths) : all;
  const series = kind === 'revert' ? chosen.map((changes) => changes.map(reversed)).reverse() : chosen;
  const plan = await planSeries(engine.store, session, requireOwnFolder(engine.host, session), {
    series,
    blobs,
  });
  const transfer = {
    kind,
    sessionId: source === session ? undefined : source.id,
    turnIds: turns.flatMap(([first]) => first?.turn.id ?? []),
    isDrop: isDrop || undefined,
    isPartial: chosen.flat().length < all.flat().length || undefined,
  };
  return {
    ...wanted,
    transfer,
    plan: { ...plan, gap: paths ? undefined : await whyIncomplete(source, turns.flat()) },
  };
}

/** Either name of a renamed file stands for both. */
async function onlyPaths(
  blobs: MemoryBlobs,
  series: FileChange[][],
  paths: string[],
): Promise<FileChange[][]> {
  const all = series.flat();
  const wanted = new Set<string>();
  for (const given of paths) {
    const name = given.replace(/^\.\/|\/$/g, '');
    const meant = all.filter(({ path }) => path === name || path.startsWith(`${name}/`));
    if (meant.length === 0)
      throw new CoppiceError(`That work is not known to have changed ${previewOf(given)}.`);
    for (const { path } of meant) wanted.add(path);
  }
  for (const changes of series)
    for (const pair of await findRenames(blobs, changes))
      if (pair.some((path) => wanted.has(path))) for (const path of pair) wanted.add(path);
  return series.map((changes) => changes.filter(({ path }) => wanted.has(path)));
}

/** Unless the user has gone through its files, it is written whole or not at all. */
export async function carryOut(
  context: SessionContext,
  planned: PlannedTransfer,
  writing: Writing,
): Promise<Transferred> {
  const { engine, session, at } = context;
  const { kind, source, turns, plan } = planned;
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
  return { ...answer, status: 'done', reports };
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
