// Which files were renamed. A snapshot has only a file that goes and a file that comes.
import type { Blobs } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { UNKNOWN } from '../../tree/file-change';
import { isBinary } from './file';

/** As in git: the share of their lines that two files must have in common, and how many pairs are compared. */
const ALIKE_ENOUGH = 0.5;
const MOST_COMPARISONS = 10_000;

const nameOf = ({ path }: FileChange): string => path.slice(path.lastIndexOf('/') + 1);

/** By each new path, the old. What an agent declared comes first, then the same content, then the likest. */
export async function findRenames(blobs: Blobs, changes: FileChange[]): Promise<Map<string, string>> {
  const isKnown = (content: string | null): boolean => content !== null && content !== UNKNOWN;
  const gone = new Set(changes.filter(({ before, after }) => isKnown(before) && after === null));
  const come = new Set(changes.filter(({ before, after }) => before === null && isKnown(after)));
  const renames = new Map<string, string>();
  const pair = (from: FileChange | undefined, to: FileChange): void => {
    if (!from || !gone.has(from) || !come.delete(to)) return;
    gone.delete(from);
    renames.set(to.path, from.path);
  };

  const [byPath, byContent] = [groupBy(gone, (it) => it.path), groupBy(gone, (it) => it.before)];
  for (const to of come) pair(byPath.get(to.from ?? '')?.[0], to);
  const twinsOf = (to: FileChange): FileChange[] =>
    byContent.get(to.after)?.filter((it) => gone.has(it)) ?? [];
  for (const to of come)
    pair(
      twinsOf(to).find((from) => nameOf(from) === nameOf(to)),
      to,
    );
  for (const to of come) pair(twinsOf(to)[0], to);
  if (gone.size * come.size === 0 || gone.size * come.size > MOST_COMPARISONS) return renames;

  const withLines = (files: Set<FileChange>): Promise<{ change: FileChange; lines: Set<string> }[]> =>
    Promise.all([...files].map(async (change) => ({ change, lines: await linesIn(blobs, change) })));
  const [olds, news] = await Promise.all([withLines(gone), withLines(come)]);
  const rated = olds.flatMap((from) =>
    news.map((to) => ({ from, to, share: shareOf(from.lines, to.lines) })),
  );
  for (const { from, to, share } of rated.sort((a, b) => b.share - a.share))
    if (share >= ALIKE_ENOUGH) pair(from.change, to.change);
  return renames;
}

/** As `[from, to]`: a file that goes, and one that was there already and gets its content. */
export async function movesOntoFiles(blobs: Blobs, changes: FileChange[]): Promise<[string, string][]> {
  const asIfNew = changes.flatMap((it) =>
    it.before === null ? [] : it.after === null ? it : { ...it, before: null },
  );
  return [...(await findRenames(blobs, asIfNew))].map(([to, from]) => [from, to]);
}

async function linesIn(blobs: Blobs, { before, after }: FileChange): Promise<Set<string>> {
  const bytes = await blobs.find(before ?? after ?? '');
  const lines = bytes && !isBinary(bytes) ? bytes.toString('latin1').split('\n') : [];
  return new Set(lines.map((line) => line.trim()).filter(Boolean));
}

const shareOf = (a: Set<string>, b: Set<string>): number =>
  [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
