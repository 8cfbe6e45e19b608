// Whether anything is left of a change, going by how often each line occurs. Unlike a merge, that still has an
// answer where the lines around it have changed too.
import type { Blobs } from '../../../store/blobs';
import type { FileChange } from '../../../tree/entries';
import type { Content } from '../../../tree/file-change';
import { textOf } from '../../../workspace/merge/file';

type Counts = Map<string, number>;

/** Stands for the file's being there. No line can be taken for it. */
const EXISTS = '\n';

export async function countLines(blobs: Blobs, content: Content): Promise<Counts> {
  if (content === null) return new Map();
  // What has no lines counts as one.
  const text = (await textOf(blobs, { content })) ?? content;
  const counts = new Map([[EXISTS, 1]]);
  for (const line of text.match(/\S.*/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Gives a test for a version: whether it has a line that the change added, or lacks one that it removed, unlike `original`. */
export async function traceOf(
  blobs: Blobs,
  change: FileChange,
  original: Counts,
): Promise<(version: Counts) => boolean> {
  const [before, after] = await Promise.all([
    countLines(blobs, change.before),
    countLines(blobs, change.after),
  ]);
  const gainIn = (version: Counts, line: string): number =>
    (version.get(line) ?? 0) - (before.get(line) ?? 0);
  const follows = (version: Counts, line: string): boolean => gainIn(version, line) * gainIn(after, line) > 0;
  const telling = [...before.keys(), ...after.keys()].filter(
    (it) => follows(after, it) && !follows(original, it),
  );
  return (version) =>
    version.has(EXISTS) ? telling.some((line) => follows(version, line)) : change.after === null;
}
