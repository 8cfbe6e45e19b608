// Between two snapshots, several hands may change one file. This parts what is known of them from the rest.
import type { Blobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import {
  ABSENT,
  changeBetween,
  changesNothing,
  isExact,
  isSameState,
  stateAfter,
  stateBefore,
  statusOf,
} from '../../tree/file-change';
import type { Incoming } from '../git/moves';
import { withKeptLines } from '../merge/conflicts';
import { hasChange, isClean, mergeFile, storeText, textOf, withChange } from '../merge/file';
import { findRenames } from '../merge/renames';
import type { Merged } from '../merge/text';

/** A change that someone is known to have made. Git made its own to a commit; a `written` one was made on disk. */
export interface Layer {
  change: FileChange;
  extent: Incoming['extent'] | 'written';
}

/** Gives each layer's part of a file's change, where it has one, and what is left. `layers` come oldest first. */
export async function peel<Known extends Layer>(
  blobs: Blobs,
  whole: FileChange,
  layers: Known[],
): Promise<{ parts: [Known, FileChange][]; rest: FileChange | undefined }> {
  const [first, last]: [[Known, FileChange][], [Known, FileChange][]] = [[], []];
  let [start, end] = [stateBefore(whole), stateAfter(whole)];
  const waiting = layers.filter(({ change }) => isExact(change));

  // What was written last comes off the end, with no need to merge it.
  for (let layer = waiting.at(-1); layer?.extent === 'written'; layer = waiting.at(-1)) {
    if (isSameState(start, end) || !isSameState(stateAfter(layer.change), end)) break;
    last.unshift([layer, layer.change]);
    end = stateBefore(layer.change);
    waiting.pop();
  }
  for (let head; (head = waiting[0]);) {
    // Git's are listed first, but a write that fits the file exactly came before one of git's that does not.
    const written = waiting.find(({ extent }) => extent === 'written');
    const layer = [head, written].find((it) => it && isSameState(stateBefore(it.change), start)) ?? head;
    waiting.splice(waiting.indexOf(layer), 1);
    const next = isSameState(start, end) ? start : await afterLayer(blobs, layer, start, end);
    if (!isSameState(start, next)) first.push([layer, changeBetween(whole.path, start, next)]);
    start = next;
  }
  const [parts, rest] = [[...first, ...last], changeBetween(whole.path, start, end)];
  return { parts, rest: parts.length === 0 ? whole : changesNothing(rest) ? undefined : rest };
}

/** Git's layers count as the first. But a pull may come after a commit, with one of the two renaming what the other edits. */
export async function fitToRenames(
  blobs: Blobs,
  changes: FileChange[],
  layers: Map<string, Layer[]>,
): Promise<void> {
  if (layers.size === 0) return;
  const byPath = new Map(changes.map((change) => [change.path, change]));
  for (const [to, from] of await findRenames(blobs, changes)) {
    const [old = [], own = []] = [layers.get(from), layers.get(to)];
    const kinds = [...old, ...own].map(({ change }) => statusOf(change));
    if (old.length === 0 && kinds.every((kind) => kind === 'modified')) layers.set(from, own).delete(to);

    const [[gone], [come], whole] = [old, own, byPath.get(from)];
    if (!gone || !come || !whole || kinds.join() !== 'deleted,added') continue;
    const rename = changeBetween(to, stateBefore(gone.change), stateAfter(come.change));
    const renamed = await withChange(blobs, stateBefore(whole), rename);
    if (renamed) come.change = changeBetween(to, ABSENT, renamed);
  }
}

async function afterLayer(
  blobs: Blobs,
  { change, extent }: Layer,
  start: FileState,
  end: FileState,
): Promise<FileState> {
  if (extent === 'whole') return end;
  // Git has no copy of a file that was removed or overwritten to make way for its own, as in `mv a b; git stash`.
  const isReplaced = change.before === null && start.content !== null && change.after === end.content;
  if (extent === 'possible' && isReplaced) return start;
  const merged = await mergeFile(blobs, stateBefore(change), start, stateAfter(change));
  if (extent === 'written') {
    const fits = isSameState(stateBefore(change), start);
    return fits || (isClean(merged) && (await hasChange(blobs, end, change))) ? merged.theirs : start;
  }
  const resolved = isClean(merged) ? undefined : await afterConflict(blobs, merged, end);
  const trace = resolved ? changeBetween(change.path, start, resolved) : isClean(merged) && change;
  if (extent === 'possible' && !(trace && (await hasChange(blobs, end, trace)))) return start;
  const left = resolved ?? merged.theirs;
  // Git writes a file afresh, with the line ends and permissions that it sees fit.
  return (await haveSameLines(blobs, left, end)) ? end : left;
}

/** Git left both sides in the file, so whoever resolved the conflict did not write the lines that they kept. */
async function afterConflict(
  blobs: Blobs,
  merged: Merged<FileState>,
  end: FileState,
): Promise<FileState | undefined> {
  const [mine, theirs, resolved] = await Promise.all(
    [merged.mine, merged.theirs, end].map((it) => textOf(blobs, it)),
  );
  if (mine === undefined || theirs === undefined || resolved === undefined) return undefined;
  return { ...merged.theirs, content: await storeText(blobs, withKeptLines({ mine, theirs }, resolved)) };
}

async function haveSameLines(blobs: Blobs, a: FileState, b: FileState): Promise<boolean> {
  if (a.mode !== b.mode) return false;
  if (a.content === b.content) return true;
  const [first, second] = await Promise.all(
    [a, b].map(async (it) => (await textOf(blobs, it))?.replaceAll('\r\n', '\n')),
  );
  return first !== undefined && first === second;
}
