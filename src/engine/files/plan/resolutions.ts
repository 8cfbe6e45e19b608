// A pull stays when turns are taken out. So how a turn resolved the pull's conflicts has to stay too.
import type { Blobs } from '../../../store/blobs';
import type { FileState } from '../../../tree/entries';
import { stateAfter, stateBefore } from '../../../tree/file-change';
import type { FileStep } from '../../../tree/file-timeline';
import { hasMarkers, withResolutions } from '../../../workspace/merge/conflicts';
import { storeText, textOf } from '../../../workspace/merge/file';
import { stretchesIn, wholeOf } from './present-steps';

/** The steps as if the conflicts that they found had been resolved already, unless one of `ends` is amid a conflict. */
export async function withoutResolutions(
  blobs: Blobs,
  steps: FileStep[],
  ends: FileState[],
): Promise<FileStep[]> {
  const read = (state: FileState): Promise<string | undefined> => textOf(blobs, state).catch(() => undefined);
  const isAmidConflict = async (): Promise<boolean> => (await Promise.all(ends.map(read))).some(hasMarkers);
  const fromResolved = async (stretch: [FileStep, ...FileStep[]]): Promise<FileStep[]> => {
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
