// Choosing a way for each file, and merging along those. Both names of a rename have to go the same way, or the
// user's lines would stay behind under one of them.
import { groupBy } from '../../../tree/collections';
import { mergeChanges, type MergedFiles } from '../../../workspace/merge/changes';
import { isClean } from '../../../workspace/merge/file';
import { findRenames } from '../../../workspace/merge/renames';
import { type Route, seriesOf } from './route';
import type { FolderNow } from './rows';

/** `routes` are by path. A file that meets a conflict on its first way is tried on its second. */
export async function mergeRoutes(folder: FolderNow, routes: Map<string, Route>): Promise<MergedFiles> {
  const parted = await partedByWaysBack(folder, routes);
  const merge = (takesSecond: (path: string) => boolean): Promise<MergedFiles> =>
    mergeChanges(
      folder.blobs,
      (path) => folder.stateOf(path),
      seriesOf(
        [...routes].flatMap(
          ([path, { ways }]) => ways.at(parted.has(path) || takesSecond(path) ? -1 : 0) ?? [],
        ),
      ),
    );
  const first = await merge(() => false);
  const stuck = new Map([...first.files].filter(([, file]) => !isClean(file)));
  // A file that will not go may hold the user's lines, which the second way carries to its other name.
  const isOneStaying = [...stuck.values()].some(({ theirs }) => theirs.content === null);
  const renamed = new Set(first.renames.filter((pair) => !pair.some((path) => stuck.has(path))).flat());
  const isStuck = (path: string): boolean =>
    stuck.has(path) || (isOneStaying && folder.stateOf(path).content === null && !renamed.has(path));
  return [...routes].some(([path, { ways }]) => ways.length > 1 && isStuck(path)) ? merge(isStuck) : first;
}

/** The files whose first way takes back half of a rename, while the other half goes another way. */
async function partedByWaysBack({ blobs }: FolderNow, routes: Map<string, Route>): Promise<Set<string>> {
  const parted = new Set<string>();
  const restores = [...routes.values()].flatMap(({ back }) => back ?? []);
  for (const [id, [{ together }]] of groupBy(restores, ({ id }) => id)) {
    for (const pair of await findRenames(blobs, together)) {
      const taking = pair.filter((path) => routes.get(path)?.back?.id === id);
      if (taking.length === 1) for (const path of taking) parted.add(path);
    }
  }
  return parted;
}
