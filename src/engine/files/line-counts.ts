import { diffLines } from 'diff';
import { type Blobs, requireBlob } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { isExact } from '../../tree/file-change';
import { type Difference, partsOf } from '../../tree/files';
import { isBinary } from '../../workspace/merge/file';
import { bytesOf } from './patch';

export interface LineCounts {
  added: number;
  removed: number;
}

/** Past this, counting would hold up the editor. */
const MOST_LINES_MATCHED = 1500;
const MOST_KEPT = 5000;

const kept = new Map<string, LineCounts | undefined>();

/** Undefined for a binary file, for an unknown one, and for one that was rewritten at length. */
export async function countLines(blobs: Blobs, difference: Difference): Promise<LineCounts | undefined> {
  const changes = partsOf(difference);
  const total = { added: 0, removed: 0 };
  for (const change of changes) {
    const key = `${change.before} ${change.after} ${change.patch}`;
    if (kept.size > MOST_KEPT) kept.clear();
    if (!kept.has(key)) kept.set(key, await countIn(blobs, change).catch(() => undefined));
    const counts = kept.get(key);
    if (!counts) return undefined;
    total.added += counts.added;
    total.removed += counts.removed;
  }
  return changes.length > 0 ? total : undefined;
}

async function countIn(blobs: Blobs, change: FileChange): Promise<LineCounts | undefined> {
  if (!isExact(change)) {
    const hunks = change.patch && (await requireBlob(blobs, change.patch)).toString();
    return hunks
      ? { added: hunks.match(/^\+/gm)?.length ?? 0, removed: hunks.match(/^-/gm)?.length ?? 0 }
      : undefined;
  }
  const [before, after] = await Promise.all([bytesOf(blobs, change.before), bytesOf(blobs, change.after)]);
  if (isBinary(before) || isBinary(after)) return undefined;
  const [from, to] = [before.toString('latin1'), after.toString('latin1')];
  const linesIn = (text: string): number => text.match(/\n|[^\n]$/g)?.length ?? 0;
  if (!from || !to) return { added: linesIn(to), removed: linesIn(from) };
  const parts = diffLines(from, to, { maxEditLength: MOST_LINES_MATCHED });
  const sum = (kind: keyof LineCounts): number =>
    parts?.reduce((all, it) => all + (it[kind] ? it.count : 0), 0) ?? 0;
  return parts && { added: sum('added'), removed: sum('removed') };
}
