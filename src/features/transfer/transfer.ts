// Planning a transfer against the disk, and carrying it out as one step.
import type { SessionContext } from '../../engine/command';
import { whyIncomplete } from '../../engine/files/changes';
import { planSeries } from '../../engine/files/plan/series';
import type { PlannedTransfer } from '../../engine/files/transfer/carry-out';
import { requireOwnFolder } from '../../engine/host';
import type { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { reversed, UNKNOWN } from '../../tree/file-change';
import { previewOf } from '../../tree/text';
import { type Transfer } from '../../tree/transfers';
import { type Node } from '../../tree/turns';
import { findRenames } from '../../workspace/merge/renames';
import { seriesOf } from './source';

export interface Wanted {
  kind: Transfer['kind'];
  source: Session;
  /** The entries of each turn, oldest first. */
  turns: Node[][];
  /** Only these files, or those in these folders. */
  paths?: string[];
  isDrop?: boolean;
}

export async function planTransfer(
  { engine, session }: SessionContext,
  wanted: Wanted,
): Promise<PlannedTransfer> {
  const { kind, source, turns, paths, isDrop } = wanted;
  const blobs = new MemoryBlobs(session.blobs);
  const all = seriesOf(source, turns, session);
  // A session that is only followed has its contents in memory.
  for (const hash of source.isSaved ? [] : all.flat().flatMap(({ before, after }) => [before, after]))
    if (hash && hash !== UNKNOWN) await blobs.put(await source.blob(hash));
  const chosen = paths ? await onlyPaths(blobs, all, paths) : all;
  const series = kind === 'revert' ? chosen.map((changes) => changes.map(reversed)).reverse() : chosen;
  const plan = await planSeries(engine.store, session, requireOwnFolder(engine.host, session), {
    series,
    blobs,
  });
  const transfer = {
    kind,
    sessionId: source === session ? undefined : source.id,
    turnIds: turns.flatMap(([first]) => first?.turn.id ?? []),
    isDrop: isDrop || undefined,
    isPartial: chosen.flat().length < all.flat().length || undefined,
  };
  return {
    source,
    turns,
    transfer,
    plan: { ...plan, gap: paths ? undefined : await whyIncomplete(source, turns.flat()) },
  };
}

/** Either name of a renamed file stands for both. */
async function onlyPaths(
  blobs: MemoryBlobs,
  series: FileChange[][],
  paths: string[],
): Promise<FileChange[][]> {
  const all = series.flat();
  const wanted = new Set<string>();
  for (const given of paths) {
    const name = given.replace(/^\.\/|\/$/g, '');
    const meant = all.filter(({ path }) => path === name || path.startsWith(`${name}/`));
    if (meant.length === 0)
      throw new CoppiceError(`That work is not known to have changed ${previewOf(given)}.`);
    for (const { path } of meant) wanted.add(path);
  }
  for (const changes of series)
    for (const pair of await findRenames(blobs, changes))
      if (pair.some((path) => wanted.has(path))) for (const path of pair) wanted.add(path);
  return series.map((changes) => changes.filter(({ path }) => wanted.has(path)));
}
