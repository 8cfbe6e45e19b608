// Plans a move or a restore: which turns' changes to merge out of the files on disk, and which into them.
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import { MemoryBlobs } from '../../../store/blobs';
import { attemptOf } from '../../../tree/attempts';
import { without } from '../../../tree/collections';
import type { FileState } from '../../../tree/entries';
import { causeOf } from '../../../tree/errors';
import { isSameState, UNKNOWN, unknownBecause } from '../../../tree/file-change';
import { areSameSteps, type FileStep } from '../../../tree/file-timeline';
import { BLURRED, type FilesAt, filesAt } from '../../../tree/files-at';
import { FolderTimeline } from '../../../tree/folder-timeline';
import type { SessionTree } from '../../../tree/tree';
import { divergence, lineage, type Node } from '../../../tree/turns';
import { branchOf } from '../../../workspace/git/status';
import { SnapshotContents } from '../../../workspace/snapshot/contents';
import { statesAt, whyIncomplete } from '../changes';
import { relativesOf } from '../relatives';
import { beforeRestores } from './before-restores';
import { differenceOf, type Differing } from './differing';
import { type EarlierMoves, withoutEarlierMoves } from './earlier-moves';
import { followRenames } from './follow-renames';
import { mergeRoutes } from './merge-routes';
import { holdOtherBranches } from './other-branches';
import { OutsideChanges } from './outside-changes';
import { RenameHalves } from './rename-halves';
import { editedSince, rescuesOf } from './rescue';
import { type Route, routeBetween } from './route';
import { changeOf, finished, FolderNow, holdIfMarked } from './rows';
import type { Plan, PlanGoal, PlannedChange } from './types';
import { pairRenames } from './whole-renames';

/** What the parts of a plan work from. */
interface Planning {
  tree: SessionTree;
  target: PlanGoal;
  view: FilesAt;
  timeline: FolderTimeline;
  folder: FolderNow;
  contents: SnapshotContents;
  /** The end of the last turn that ran in the folder itself. */
  lastRun: Node | undefined;
  left: Node[];
  entered: Node[];
  earlier: EarlierMoves | undefined;
}

export async function planFiles(
  store: SessionStore,
  session: Session,
  root: string,
  target: PlanGoal,
): Promise<Plan> {
  const { tree } = session;
  const blobs = new MemoryBlobs(session.blobs);
  const [onDisk, contents] = [new FolderNow(root, blobs), new SnapshotContents(root, blobs)];
  const timeline = new FolderTimeline(tree, await relativesOf(store, session));
  const view = filesAt(tree, target.at);
  if (target.kind === 'restore') for (const path of view.known.keys()) timeline.of(path);
  const lastRun = tree.turns.findLast((turn) => !attemptOf(turn))?.last;
  const { left, entered } = divergence(
    target.from === undefined ? lastRun : tree.node(target.from),
    tree.node(target.at),
  );
  const gap = await whyIncomplete(session, [...left, ...entered]);
  if (timeline.files.size === 0) return { root, blobs, changes: [], renames: [], gap };

  const [branch] = await Promise.all([branchOf(root), onDisk.read(timeline.files.keys())]);
  const renames = await followRenames(store.home, timeline, onDisk, contents);
  const move = target.kind === 'move' && target.from === undefined ? { branch } : undefined;
  const earlier = move && withoutEarlierMoves(timeline, onDisk, { branch, lastRunId: lastRun?.id ?? null });
  const folder = earlier?.before ?? onDisk;
  const planning = { tree, target, view, timeline, folder, contents, lastRun, left, entered, earlier };
  const halves = new RenameHalves(blobs, timeline);
  const outside = new OutsideChanges(store.home, contents, timeline, halves);
  const deletedByUser = new Set(
    [...timeline.files.values()].flatMap(({ path, expected }) =>
      expected && folder.stateOf(path).content === null ? path : [],
    ),
  );
  const { routes, rows } = await routesFor(planning, await differingFiles(planning, outside));
  const merged = await mergeRoutes(
    folder,
    new Map([...routes].flatMap(([{ file }, route]) => (rows.has(file.path) ? [] : [[file.path, route]]))),
  );
  for (const [path, file] of merged.files) rows.set(path, await folder.rowFor(path, file));

  for (const [it, route] of routes) {
    const planned = rows.get(it.file.path);
    const isRight = !planned || isSameState(it.now, { content: planned.after });
    const row = (target.kind === 'restore' && isRight && (await editedSince(blobs, it))) || planned;
    const steps = { out: idsOf(without(it.file.heldNow, it.wanted)), in: idsOf(route.in) };
    const isAsThen = row && row.after === it.then?.content;
    if (row) rows.set(row.path, { ...(isAsThen ? row : await holdIfMarked(blobs, row)), merged: steps });
  }
  const pairs = await pairRenames({ ...planning, halves, deletedByUser }, routes, rows);
  const otherBranch = await holdOtherBranches({ root, branch }, timeline, routes, rows);
  const renamed = [...merged.renames, ...pairs];
  const together = (await earlier?.fromDisk(rows, renamed)) ?? renamed;
  const changes = await finished(onDisk, [...rows.values()], together);
  return { root, blobs, gap, renames, otherBranch, move, changes };
}

const idsOf = (items: { id: string }[]): string[] => [...new Set(items.map(({ id }) => id))];

async function differingFiles(
  { tree, target, view, timeline, folder, contents, left, entered, earlier }: Planning,
  outside: OutsideChanges,
): Promise<Differing[]> {
  const node = tree.node(target.at);
  const time = timeline.timeOf(node);
  const paths = [...timeline.files.values()].map((file) => file.pathAt(time));
  const states = await statesAt(contents, view, paths);
  const isSeen = node && view.isWhole && !attemptOf(node.turn);
  await outside.retrace(isSeen ? [{ time, seq: node.seq, states }] : []);
  const heldThen = timeline.heldAt(target.at);
  const [leftIds, enteredIds] = [new Set(idsOf(left)), new Set(idsOf(entered))];
  const differing: Differing[] = [];
  const isReturn = earlier?.start === target.at;
  for (const file of timeline.files.values()) {
    const sides = { file, now: folder.stateOf(file.path), then: states.get(file.pathAt(time)) };
    const atTarget = target.from === undefined && heldThen(file);
    const wantedOf = (held: FileStep[]): FileStep[] =>
      atTarget ||
      file.steps.filter((step) => enteredIds.has(step.id) || (held.includes(step) && !leftIds.has(step.id)));
    // What the user did to a file while it stood here is theirs, even where a later turn did the same.
    if (isReturn && areSameSteps(file.heldNow, wantedOf(file.heldNow))) continue;
    const found = await differenceOf(outside, sides, target.kind, wantedOf);
    if (found) differing.push(found);
  }
  return differing;
}

/** `rows` has the files that need no merge, or can have none. */
async function routesFor(
  { tree, target, view, timeline, folder, contents, lastRun, earlier }: Planning,
  differing: Differing[],
): Promise<{ routes: Map<Differing, Route>; rows: Map<string, PlannedChange> }> {
  const rescues = await rescuesOf(contents, view, target.kind === 'restore' ? differing : []);
  const unrestored = beforeRestores(folder.blobs, timeline.timeOf(tree.node(target.at)));
  const { move, to = null } = earlier?.previous ?? {};
  const idsUpTo = (node: Node | undefined): Set<string> => new Set(idsOf([...lineage(node)]));
  const [upToLastRun, upToLastMove] = [idsUpTo(lastRun), idsUpTo(tree.node(to))];
  const skipped = new Set(move?.skipped?.map(({ path }) => path));
  const [routes, rows] = [new Map<Differing, Route>(), new Map<string, PlannedChange>()];
  // What a commit has taken back of a turn stays out in all of its files.
  const refusedIds = new Set(
    differing.flatMap((it) => (rescues.get(it) === 'refused' ? idsOf([...it.lost]) : [])),
  );
  for (const it of differing) {
    const { file, now, lost } = it;
    // What the user has thrown away of the turns that both sides share is not brought back unasked. In a file that
    // the last move skipped, they may only have finished that move by hand.
    const sharedIds = skipped.has(file.path) ? upToLastMove : upToLastRun;
    const staysOut = (step: FileStep): boolean =>
      lost.has(step) &&
      ((refusedIds.has(step.id) && rescues.get(it) !== 'whole') ||
        (target.kind === 'move' && !file.isRescued && sharedIds.has(step.id)));
    const wanted = it.wanted.filter((step) => !staysOut(step));
    try {
      const route = await routeBetween(folder.blobs, file, { ...it, wanted });
      routes.set(it, route);
      const whole = wholeFileFor(it, route, {
        target,
        isWhole: view.isWhole,
        isRescued: rescues.get(it) === 'whole',
        unrestored: target.from === undefined ? await unrestored(it) : undefined,
      });
      if (whole) rows.set(file.path, whole);
    } catch (error) {
      rows.set(file.path, { ...changeOf(file.path, now, now), refusal: causeOf(error) });
    }
  }
  return { routes, rows };
}

/** Where a file is not merged: it is written as it was at the target, or it is unknown. */
function wholeFileFor(
  { file, now, then, wanted }: Differing,
  route: Route,
  {
    target,
    isWhole,
    isRescued,
    unrestored,
  }: { target: PlanGoal; isWhole: boolean; isRescued: boolean; unrestored?: FileState },
): PlannedChange | undefined {
  const known = then?.content === UNKNOWN ? undefined : then;
  const unusable = route.ways.length > 0 ? undefined : route.obstacle;
  const isBlurred = then?.cause === BLURRED;
  const isLeftUnknown = target.kind === 'restore' && !isWhole && wanted.at(-1)?.change.after === UNKNOWN;
  if (!known && (unusable ?? (isBlurred || isLeftUnknown)))
    return changeOf(file.path, now, unknownBecause(unusable?.cause ?? then?.cause));
  if (!known) return undefined;
  if (now.content === UNKNOWN && target.kind === 'restore') return changeOf(file.path, now, known);
  if (isRescued) return { ...changeOf(file.path, now, known), isRescue: true };
  if (unrestored) return changeOf(file.path, now, unrestored);
  return unusable && { ...changeOf(file.path, now, known), hold: 'conflict' };
}
