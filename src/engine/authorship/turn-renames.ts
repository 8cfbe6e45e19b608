// Which files a turn renamed. Most changes tell only of a file that goes and a file that comes.
import type { Blobs } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { type Content, UNKNOWN } from '../../tree/file-change';
import { isBinary } from '../../workspace/merge/file';
import { ALIKE_ENOUGH, likeness, linesOf } from './lines';

/** By each new path, the one that the file had as the turn began. */
type Declared = ReadonlyMap<string, string>;

/** Of a turn's changes, in order. */
export function declaredIn(steps: FileChange[]): Declared {
  const sources = new Map<string, string>();
  for (const { path, from } of steps) if (from) sources.set(path, sources.get(from) ?? from).delete(from);
  return sources;
}

export interface RenameSource {
  source: FileChange;
  /** Otherwise it is only the likest of the files that went, and some lines may have come from it. */
  isRename: boolean;
}

/** The file that a turn made this one from, if any. `changes` are all of the turn's. */
export async function originOf(
  change: FileChange,
  changes: FileChange[],
  declared: Declared,
  blobs: Blobs,
): Promise<RenameSource | undefined> {
  const plain = plainSourceOf(change, changes, declared);
  if (plain) return { source: plain, isRename: true };
  const gone = changes.filter(({ after }) => after === null);
  if (![null, UNKNOWN].includes(change.before) || gone.length === 0) return undefined;

  const linesIn = async (content: Content): Promise<string[]> =>
    linesOf((await textOf(blobs, content)) ?? '');
  const lines = await linesIn(change.after);
  const rated: { source: FileChange; share: number }[] = [];
  for (const source of gone) rated.push({ source, share: likeness(await linesIn(source.before), lines) });
  const [best, next] = rated.sort((a, b) => b.share - a.share);
  if (!best?.share) return undefined;
  return { source: best.source, isRename: best.share >= ALIKE_ENOUGH && best.share !== next?.share };
}

/** The source that the agent names, or the one file that had the very same content. */
function plainSourceOf(
  { path, after }: FileChange,
  changes: FileChange[],
  declared: Declared,
): FileChange | undefined {
  if (after === null) return undefined;
  const named = declared.get(path);
  if (named !== undefined) return changes.find((it) => it.path === named);
  const same = after === UNKNOWN ? [] : changes.filter((it) => it.before === after && it.path !== path);
  return same.length === 1 ? same[0] : undefined;
}

export async function textOf(blobs: Blobs, content: Content): Promise<string | undefined> {
  if (content === null) return '';
  const bytes = content === UNKNOWN ? undefined : await blobs.find(content);
  return bytes && !isBinary(bytes) ? bytes.toString() : undefined;
}
