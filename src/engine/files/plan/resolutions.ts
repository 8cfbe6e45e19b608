// A pull stays when turns are taken out. So how a turn resolved the pull's conflicts has to stay too.
import type { Blobs } from '../../../store/blobs';
import type { FileChange, FileState } from '../../../tree/entries';
import { changesNothing, reversed, stateAfter, stateBefore } from '../../../tree/file-change';
import { hasMarkers, withResolutions } from '../../../workspace/merge/conflicts';
import { storeText, textOf } from '../../../workspace/merge/file';
import { stretchesIn, wholeOf } from './present-steps';

/** The steps as if the conflicts that they found had been resolved already, unless one of `ends` is amid a conflict. */
export async function withoutResolutions<Step extends { change: FileChange }>(
  blobs: Blobs,
  steps: Step[],
  ends: FileState[],
): Promise<Step[]> {
  const read = (state: FileState): Promise<string | undefined> => textOf(blobs, state).catch(() => undefined);
  const isAmidConflict = async (): Promise<boolean> => (await Promise.all(ends.map(read))).some(hasMarkers);
  const fromResolved = async (stretch: [Step, ...Step[]]): Promise<Step[]> => {
    const [first, ...later] = stretch;
    const marked = await read(stateBefore(first.change));
    if (marked === undefined || !hasMarkers(marked) || (await isAmidConflict())) return stretch;
    for (const [index, step] of stretch.entries()) {
      const resolved = await read(stateAfter(step.change));
      if (resolved === undefined) break;
      if (/^[<>]{7} /m.test(resolved)) continue;
      const before = await storeText(blobs, withResolutions(marked, resolved));
      return [
        { ...step, change: { ...wholeOf([first, ...later.slice(0, index)]), before } },
        ...later.slice(index),
      ];
    }
    return stretch;
  };
  return (await Promise.all(stretchesIn(steps).map(fromResolved))).flat();
}

/** What takes a series of changes back. Where it did nothing but resolve conflicts, that is what is meant. */
export async function reverseOf(blobs: Blobs, series: FileChange[][]): Promise<FileChange[][]> {
  const beyond: FileChange[][] = [];
  for (const changes of series) {
    const own: FileChange[] = [];
    for (const change of changes)
      for (const step of await withoutResolutions(blobs, [{ change }], []))
        if (step.change === change || !changesNothing(step.change)) own.push(step.change);
    beyond.push(own);
  }
  return (beyond.flat().length > 0 ? beyond : series).map((changes) => changes.map(reversed)).reverse();
}
