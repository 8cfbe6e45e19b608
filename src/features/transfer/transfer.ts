// Planning a transfer against the disk, and carrying it out as one step.
import type { SessionContext } from '../../engine/command';
import { whyIncomplete } from '../../engine/files/changes';
import { reverseOf } from '../../engine/files/plan/resolutions';
import { planSeries } from '../../engine/files/plan/series';
import type { Plan } from '../../engine/files/plan/types';
import type { PlannedTransfer } from '../../engine/files/transfer/carry-out';
import { requireOwnFolder } from '../../engine/host';
import type { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import type { FileChange, HeadOf } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { reversed, UNKNOWN } from '../../tree/file-change';
import { FolderTimeline } from '../../tree/folder-timeline';
import { previewOf } from '../../tree/text';
import { type Transfer, transferOf, transfersInForce } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node } from '../../tree/turns';
import { findRenames } from '../../workspace/merge/renames';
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

export async function planTransfer(
  { engine, session, at }: SessionContext,
  wanted: Wanted,
): Promise<PlannedTransfer> {
  const { kind, source, turns, paths, isDrop } = wanted;
  const blobs = new MemoryBlobs(session.blobs);
  const all = seriesOf(source, turns, session);
  // A session that is only followed has its contents in memory.
  for (const hash of source.isSaved ? [] : all.flat().flatMap(({ before, after }) => [before, after]))
    if (hash && hash !== UNKNOWN) await blobs.put(await source.blob(hash));
  const chosen = paths ? await onlyPaths(blobs, all, paths) : all;
  const series = kind === 'revert' ? await reverseOf(blobs, chosen) : chosen;
  const root = requireOwnFolder(engine.host, session);
  const planOf = (series: FileChange[][]): Promise<Plan> =>
    planSeries(engine.store, session, root, { series, blobs });
  const turnIds = turns.flatMap(([first]) => first?.turn.id ?? []);
  let plan = await planOf(series);
  // Lines of later turns may stand in the way of the turn's own change, where an earlier transfer of it has the answer.
  const stuck = new Set(plan.changes.flatMap(({ path, hold }) => (hold ? path : [])));
  const earlier = stuck.size > 0 ? heldTransferOf(session.tree, at, turnIds) : undefined;
  if (earlier) {
    const known = new Map(
      earlier.changes?.flatMap((it) => (stuck.has(it.path) ? [[it.path, reversed(it)]] : [])),
    );
    const isDone = (earlier.transfer?.kind === 'revert') === (kind === 'revert');
    const rest = series.map((changes) => changes.filter(({ path }) => !known.has(path)));
    plan = await planOf(isDone ? rest : [...rest, [...known.values()]]);
  }
  const transfer = {
    kind,
    sessionId: source === session ? undefined : source.id,
    turnIds,
    isDrop: isDrop || undefined,
    isPartial: chosen.flat().length < all.flat().length || undefined,
  };
  return {
    source,
    turns,
    transfer,
    plan: { ...plan, gap: paths ? undefined : await whyIncomplete(source, turns.flat()) },
  };
}

/** The last revert or pick of just these turns, if it was whole and the files still hold it. */
function heldTransferOf(
  tree: SessionTree,
  at: string | null,
  turnIds: string[],
): HeadOf<'branch_summary'> | undefined {
  const path = [...lineage(tree.turn(at))];
  const last = transfersInForce(path).find((it) => it.turnIds.some((id) => turnIds.includes(id)));
  const head = last && path.find((turn) => transferOf(turn) === last)?.first.head;
  if (head?.type !== 'branch_summary' || last?.isPartial || last?.turnIds.join() !== turnIds.join())
    return undefined;
  const held = [...new FolderTimeline(tree).files.values()].flatMap(({ heldNow }) => heldNow);
  return held.some(({ id }) => id === head.id) ? head : undefined;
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
