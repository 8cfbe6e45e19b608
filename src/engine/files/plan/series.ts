// Plans a series of changes alone onto the files as they are, as a revert, a pick or a rejection does.
import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import type { Blobs, MemoryBlobs } from '../../../store/blobs';
import { without } from '../../../tree/collections';
import type { FileChange, FileState } from '../../../tree/entries';
import {
  compacted,
  isExact,
  stateAfter,
  stateBefore,
  UNKNOWN,
  unknownBecause,
} from '../../../tree/file-change';
import type { FileStep } from '../../../tree/file-timeline';
import { previewOfTurn } from '../../../tree/summary';
import { previewOf } from '../../../tree/text';
import type { SessionTree } from '../../../tree/tree';
import { turnName } from '../../../tree/turn-name';
import { mergeChanges } from '../../../workspace/merge/changes';
import { withChange } from '../../../workspace/merge/file';
import { placeSeries } from './placing';
import { changeOf, finished, holdIfMarked } from './rows';
import type { Plan } from './types';

/** Each of `series` is what one turn did, with one change for a path. `blobs` has their contents. */
export async function planSeries(
  store: SessionStore,
  session: Session,
  root: string,
  { series, blobs }: { series: FileChange[][]; blobs: MemoryBlobs },
): Promise<Plan> {
  const { folder, timeline, renames, placed } = await placeSeries(store, session, root, { series, blobs });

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
      row.hold
        ? { ...row, conflictWith: await causeOfConflict(session.tree, blobs, changes, held) }
        : await holdIfMarked(blobs, row),
    );
  }
  const changes = await finished(folder, rows, merged.renames);
  const pathsOf = (all: FileChange[]): string[] => all.map(({ path }) => path);
  return {
    root,
    blobs,
    renames,
    changes,
    unchanged: without(pathsOf(compacted(known.flat())), pathsOf(changes)),
  };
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
    if (!turn) return 'a turn of a fork';
    // Turns of two branches may have one number.
    return turnName(tree, turn.last.id) + (turn.prompt ? `, “${previewOf(previewOfTurn(turn), 30)}”` : '');
  }
  return held.length > 0 || changes.length === 0 ? 'an edit by you or git' : 'the file as it is here';
}
