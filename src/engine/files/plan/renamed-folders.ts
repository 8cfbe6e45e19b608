// A file that a turn adds belongs with its neighbours, also where their folder has been renamed since.
import { posix } from 'node:path';
import { groupBy } from '../../../tree/collections';
import { enclosing, parentOf } from '../../../tree/snapshot';
import type { Rename } from '../../../workspace/snapshot/renames';
import type { FolderNow } from './rows';

/** The new names of those `added` files whose folder the `renames` of other files show to have moved. */
export function withTheirFolders(folder: FolderNow, renames: Rename[], added: string[]): Rename[] {
  const newFolders = renamedFolders(folder, renames);
  return added.flatMap((path): Rename[] => {
    const old = enclosing(newFolders, path);
    return old ? [[path, posix.join(newFolders.get(old) ?? old, path.slice(old.length + 1))]] : [];
  });
}

/** By its old name, each folder that is gone, and whose files went to one other under their own names. */
function renamedFolders({ disk }: FolderNow, renames: Rename[]): Map<string, string> {
  const moves: Rename[] = [];
  for (let [from, to] of renames)
    while (from !== to && posix.basename(from) === posix.basename(to))
      moves.push([(from = parentOf(from)), (to = parentOf(to))]);
  const byOld = [...groupBy(moves, ([from]) => from)];
  return new Map(
    byOld.flatMap(([from, [first, ...rest]]) =>
      !disk.isFolder(from) && rest.every(([, to]) => to === first[1]) ? [first] : [],
    ),
  );
}
