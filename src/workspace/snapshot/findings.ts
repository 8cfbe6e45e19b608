// From what a recorder saw to an entry of the journal.
import type { Blobs } from '../../store/blobs';
import { ifAny } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { historyOf, type SnapshotEntry } from '../../tree/file-history';
import { lastSnapshotOn, snapshotOf } from '../../tree/files-at';
import { listingOf, type Snapshot } from '../../tree/snapshot';
import type { SessionTree } from '../../tree/tree';
import { findRenames } from '../merge/renames';
import type { Comparison } from './compare';

/** A snapshot in the journal, which the next is compared with and stored as a difference from. */
export interface Base {
  id: string;
  snapshot: Snapshot;
  time: number;
}

export function baseAt(tree: SessionTree, at: string | null): Base | undefined {
  const history = historyOf(tree);
  const entry = lastSnapshotOn(history, tree.node(at));
  const snapshot = snapshotOf(history, entry);
  return entry && snapshot && { id: entry.id, snapshot, time: entry.time };
}

export type Findings = Omit<SnapshotEntry, 'type' | 'id' | 'parentId' | 'time' | 'targetId' | 'moment'>;

/** `ownerOf` says whose each change is that nobody is known to have made. */
export function findingsOf(
  seen: Comparison & { snapshot?: Snapshot },
  base: Omit<Base, 'time'> | undefined,
  ownerOf: (change: FileChange) => 'turn' | 'user' | 'others',
): Findings {
  const lists = { turn: [] as FileChange[], user: [...seen.user], others: [...seen.others] };
  for (const change of seen.changes) lists[ownerOf(change)].push(change);
  const own = new Set(lists.turn.map(({ path }) => path));
  return {
    baseId: base?.id,
    listing: seen.snapshot && listingOf(seen.snapshot, base?.snapshot),
    changes: lists.turn,
    commits: ifAny(seen.commits),
    git: seen.git,
    user: ifAny(lists.user),
    others: ifAny(lists.others),
    renames: ifAny(seen.renames.filter(([from]) => !own.has(from))),
  };
}

/** Those of the changes that pass for the turn's. Half a rename is not, since to take that back would lose the file. */
export async function madeByTurn(
  blobs: Blobs,
  changes: FileChange[],
  seemsSo: (change: FileChange) => boolean,
): Promise<FileChange[]> {
  const others = new Set(changes.filter((change) => !seemsSo(change)).map(({ path }) => path));
  const isMixed = others.size > 0 && others.size < changes.length;
  for (const [to, from] of isMixed ? await findRenames(blobs, changes) : [])
    if (others.has(to) || others.has(from)) others.add(to).add(from);
  return changes.filter(({ path }) => !others.has(path));
}
