// Plans a series of changes alone onto the files as they are, as a revert, a pick or a rejection does.
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import type { Blobs, MemoryBlobs } from '../../../store/blobs';
import { groupBy } from '../../../tree/collections';
import type { FileChange, FileState } from '../../../tree/entries';
import { isExact, stateAfter, stateBefore, UNKNOWN, unknownBecause } from '../../../tree/file-change';
import type { FileStep } from '../../../tree/file-timeline';
import { FolderTimeline } from '../../../tree/folder-timeline';
import type { SessionTree } from '../../../tree/tree';
import { turnName } from '../../../tree/turn-name';
import { mergeChanges } from '../../../workspace/merge/changes';
import { withChange } from '../../../workspace/merge/file';
import { findRenames } from '../../../workspace/merge/renames';
import { SnapshotContents } from '../../../workspace/snapshot/contents';
import { relativesOf } from '../relatives';
import { followRenames } from './follow-renames';
import { changeOf, finished, FolderNow } from './rows';
import type { Plan } from './types';

/** Each of `series` is what one turn did, with one change for a path. `blobs` has their contents. */
export async function planSeries(
  store: SessionStore,
  session: Session,
  root: string,
  { series, blobs }: { series: FileChange[][]; blobs: MemoryBlobs },
): Promise<Plan> {
  const folder = new FolderNow(root, blobs);
  const timeline = new FolderTimeline(session.tree, await relativesOf(store, session));
  await folder.read(new Set([...timeline.files.keys(), ...series.flat().map(({ path }) => path)]));
  const renames = await followRenames(store.home, timeline, folder, new SnapshotContents(root, blobs));

  const paths = new Map<string, string>();
  for (const [path, [first]] of groupBy(series.flat(), ({ path }) => path))
    paths.set(path, first.before === null ? path : await pathNow(timeline, folder, path));
  const placed = series.map((changes) => {
    // Where a step is itself that rename, the folder has it already.
    const own = new Set(changes.map(({ path }) => path));
    const placeOf = (path: string, now = paths.get(path) ?? path): string => (own.has(now) ? path : now);
    return changes.map((it) => ({ ...it, path: placeOf(it.path) }));
  });

  // A guess has the right lines to merge, but is no file to write whole.
  const isUnknown = (it: FileChange): boolean =>
    !isExact(it) || (!!it.isGuess && [it.before, it.after, folder.stateOf(it.path).content].includes(null));
  const unknown = new Map(
    placed
      .flat()
      .filter(isUnknown)
      .map((it) => [it.path, it]),
  );
  const known = placed.map((changes) => changes.filter(({ path }) => !unknown.has(path)));
  const merged = await mergeChanges(blobs, (path) => folder.stateOf(path), known);

  const rows = [...unknown].map(([path, { cause }]) =>
    changeOf(path, folder.stateOf(path), unknownBecause(cause)),
  );
  for (const [path, file] of merged.files) {
    const row = await folder.rowFor(path, file);
    const changes = known.flat().filter((it) => it.path === path);
    const held = timeline.files.get(path)?.heldNow ?? [];
    rows.push(
      row.hold ? { ...row, conflictWith: await causeOfConflict(session.tree, blobs, changes, held) } : row,
    );
  }
  return { root, blobs, renames, changes: await finished(folder, rows, merged.renames) };
}

/** Where a file is now, after whatever the user or a later turn has renamed it to. */
export async function pathNow(timeline: FolderTimeline, folder: FolderNow, path: string): Promise<string> {
  const files = [...timeline.files.values()];
  const passed = new Set<string>();
  let now = path;
  while (folder.stateOf(now).content === null && !passed.has(now)) {
    passed.add(now);
    const file = timeline.files.get(now) ?? files.find((it) => it.pathAt(0) === now);
    const last = file?.heldNow.at(-1);
    const together = files.flatMap(({ steps }) => steps.filter(({ id }) => id === last?.id));
    const renames = await findRenames(
      folder.blobs,
      together.map(({ change }) => change),
    );
    now = [...renames].find(([, from]) => from === last?.change.path)?.[0] ?? file?.path ?? now;
  }
  return folder.stateOf(now).content === null ? path : now;
}

/** The last step before which the changes would have merged, and after which they would not. */
async function causeOfConflict(
  tree: SessionTree,
  blobs: Blobs,
  changes: FileChange[],
  held: FileStep[],
): Promise<string> {
  const fits = async (state: FileState): Promise<boolean> => {
    for (const change of changes) {
      const changed = await withChange(blobs, state, change);
      if (!changed) return false;
      state = changed;
    }
    return true;
  };
  for (const { id, change } of held.toReversed().filter((it) => it.change.after !== UNKNOWN)) {
    if (await fits(stateAfter(change))) break;
    if (change.before === UNKNOWN || !(await fits(stateBefore(change)))) continue;
    const turn = tree.turn(id);
    return turn ? turnName(tree, turn.last.id) : 'a turn of a fork';
  }
  return held.length > 0 || changes.length === 0 ? 'an edit that no turn made' : 'the file as it is here';
}
