// How the files stood at any entry. All that reads a turn's files asks here.
import { groupBy } from './collections';
import type { FileChange, FileState, SnapshotListing } from './entries';
import { isSameState, stateAfter, stateBefore, UNKNOWN, unknownBecause } from './file-change';
import { type FileHistory, historyOf, type SnapshotEntry } from './file-history';
import { unrecordedCommands } from './files';
import { enclosing, isSkipped, parentOf, type Snapshot, snapshotFrom } from './snapshot';
import type { SessionTree } from './tree';
import { lineage, type Node, pathTo } from './turns';

export interface FilesAt {
  /** The last snapshot before the entry, with `known` already in it. */
  snapshot: Snapshot | undefined;
  /** That is the whole folder as it stood. Otherwise it is of an earlier turn, or a command ran unseen since. */
  isWhole: boolean;
  /** Files that the entries' own changes tell of. */
  known: Map<string, FileState>;
  /** Those of `known` that nothing has seen since an earlier turn left them so. */
  presumed: Set<string>;
  /** The same of ignored files, which even a whole snapshot has not seen. */
  unseen: Set<string>;
}

export const BLURRED = 'one of several commands changed it, and it was only recorded after the last of them';
export const GUESSED = 'the transcript has its changes, but nothing confirms the rest of it';
const CHANGED_OUTSIDE = 'it was changed outside the turns, and when is not known';

/** Undefined for one that has no listing, or whose base is lost. */
export function snapshotOf(history: FileHistory, entry: SnapshotEntry | undefined): Snapshot | undefined {
  const listings: SnapshotListing[] = [];
  for (let next = entry; next?.listing && listings.length <= history.snapshotsById.size;) {
    listings.push(next.listing);
    // A listing whose base has none is whole by itself.
    const base = history.snapshotsById.get(next.baseId ?? '');
    if (next.baseId === undefined || (base && !base.listing)) return snapshotFrom(listings.reverse());
    next = base;
  }
  return undefined;
}

/** The newest on the path to an entry, be it taken for what came next. */
export function lastSnapshotOn(history: FileHistory, end: Node | undefined): SnapshotEntry | undefined {
  for (const { id } of history.snapshots.size > 0 ? lineage(end) : []) {
    const entry = history.snapshots.get(id)?.at(-1);
    if (entry) return entry;
  }
  return undefined;
}

/** A prompt stands for the files that its turn found. The start is the session's, or that of the path to `towards`. */
export function filesAt(tree: SessionTree, id: string | null, towards = tree.turns[0]?.last): FilesAt {
  const history = historyOf(tree);
  const end = tree.node(id) ?? pathTo(towards).find(({ type }) => type === 'prompt');
  const since: Node[] = [];
  let entry: SnapshotEntry | undefined;
  for (const node of lineage(end)) {
    const taken = history.snapshots.get(node.id)?.filter(({ listing }) => listing) ?? [];
    const isForWhatFollows = node === end && node.type !== 'prompt';
    entry = id === null ? taken[0] : taken.findLast(({ moment }) => !isForWhatFollows || moment !== 'start');
    if (entry) break;
    since.push(node);
  }
  since.reverse();

  const snapshot = snapshotOf(history, entry);
  const isWhole =
    !!snapshot &&
    !since.some(({ type }) => type === 'prompt') &&
    unrecordedCommands(tree, since).length === 0;
  const { known, presumed } = statesFrom(tree, snapshot ? since : pathTo(end), end, {
    isWhole,
    hasSnapshot: !!snapshot,
  });
  // An edit tool also tells of files that no snapshot has, such as the ignored.
  const skipped = snapshot ? [...history.writes.keys()].filter((path) => isSkipped(snapshot, path)) : [];
  const unseen = new Set<string>();
  if (skipped.length > 0) {
    const told = statesFrom(tree, pathTo(end), end, { isWhole: false, hasSnapshot: false });
    for (const path of skipped.filter((it) => !snapshot?.files.has(it))) {
      const state = told.known.get(path);
      if (state) known.set(path, state);
      if (told.presumed.has(path)) unseen.add(path);
    }
  }
  for (const path of history.blurred.get(end?.id ?? '') ?? []) known.set(path, unknownBecause(BLURRED));
  for (const [path, state] of known) snapshot?.files.set(path, state);
  return { snapshot, isWhole, known, presumed, unseen };
}

/** What the changes of `nodes` leave, held against the changes that came next. */
function statesFrom(
  tree: SessionTree,
  nodes: Node[],
  end: Node | undefined,
  { isWhole, hasSnapshot }: { isWhole: boolean; hasSnapshot: boolean },
): Pick<FilesAt, 'known' | 'presumed'> {
  const { effects, restores } = historyOf(tree);
  const sure = (change: FileChange, state: FileState): FileState =>
    change.isGuess ? unknownBecause(GUESSED) : state;
  const [known, presumed] = [new Map<string, FileState>(), new Set<string>()];
  for (const node of nodes) {
    for (const change of effects.get(node.id) ?? []) {
      const { mode, permissions } = change.modes ? stateAfter(change) : (known.get(change.path) ?? {});
      known.set(
        change.path,
        sure(change, { ...stateAfter(change), ...(change.after && { mode, permissions }) }),
      );
      if (node.turn !== end?.turn) presumed.add(change.path);
      else presumed.delete(change.path);
    }
  }
  if (isWhole) return { known, presumed: new Set() };

  const path = new Set(lineage(end));
  const later = [...effects]
    .flatMap(([id, changes]) => changes.map((change) => ({ node: tree.node(id), change })))
    .filter(({ node }) => node && !path.has(node))
    .sort(
      (a, b) =>
        Number(b.node?.turn === end?.turn) - Number(a.node?.turn === end?.turn) ||
        (a.node?.seq ?? 0) - (b.node?.seq ?? 0),
    );
  for (const [file, changes] of groupBy(later, ({ change }) => change.path)) {
    const state = known.get(file);
    const { node, change } =
      changes.find((it) => (it.node?.seq ?? 0) > (end?.seq ?? -1) && state) ?? changes[0];
    const found = sure(change, stateBefore(change));
    if (state && !presumed.has(file)) continue;
    if (node?.turn === end?.turn || (!state && !hasSnapshot)) known.set(file, found);
    else if (!state || !isBelow(node, end) || found.content === UNKNOWN) continue;
    else if (!isSameState(state, found)) known.set(file, unknownBecause(CHANGED_OUTSIDE));
    presumed.delete(file);
  }
  for (const { reason, changes } of hasSnapshot ? [] : restores)
    for (const change of reason === 'fork' ? changes : [])
      if (!known.has(change.path)) known.set(change.path, stateBefore(change));
  return { known, presumed };
}

function isBelow(node: Node | undefined, above: Node | undefined): boolean {
  for (const next of lineage(node)) if (next.depth <= (above?.depth ?? -1)) return next === above;
  return above === undefined;
}

export type Stage = 'git' | 'user' | 'others';

/** Whose changes a snapshot has besides the turn's, in the order in which they count as made. */
export function stagesOf({ user = [], others = [] }: SnapshotEntry): [Stage, FileChange[]][] {
  const liesInAny = (inner: FileChange[], outer: FileChange[]): boolean => {
    const paths = new Set(outer.map(({ path }) => path));
    return inner.some(({ path }) => enclosing(paths, parentOf(path)) !== undefined);
  };
  // A file and a folder cannot have one name at once, so such changes cannot be made apart.
  if (liesInAny(user, others) || liesInAny(others, user))
    return [
      ['git', []],
      ['user', [...user, ...others]],
    ];
  const isUserLast = buildsOn(user, others);
  // The user's edit lies between two changes of the others', and must not take the blame for either.
  if (isUserLast && buildsOn(others, user))
    return [
      ['git', []],
      ['others', [...others, ...user]],
    ];
  const stages: [Stage, FileChange[]][] = [
    ['user', user],
    ['others', others],
  ];
  return [['git', []], ...(isUserLast ? stages.reverse() : stages)];
}

function buildsOn(later: FileChange[], earlier: FileChange[]): boolean {
  const left = new Set(earlier.map(({ path, after }) => `${after} ${path}`));
  return later.some(({ path, before }) => left.has(`${before} ${path}`));
}

/** A snapshot with its changes made only up to a stage. */
export function snapshotAtStage(
  history: FileHistory,
  entry: SnapshotEntry,
  stage: Stage,
): Snapshot | undefined {
  const snapshot = snapshotOf(history, entry);
  const stages = stagesOf(entry);
  const later = stages.slice(stages.findIndex(([by]) => by === stage) + 1);
  const undone = [...entry.changes, ...later.flatMap(([, changes]) => changes)];
  for (const [path, changes] of groupBy(undone, (change) => change.path)) {
    const first = changes.find((it) => !changes.some((other) => other !== it && other.after === it.before));
    snapshot?.files.set(path, stateBefore(first ?? changes[0]));
  }
  return snapshot;
}
