// A file that a turn only moved is not the turn's to commit, unless git has it under its old name.
import { groupBy } from '../../tree/collections';
import { findRenames } from '../../workspace/merge/renames';
import type { SnapshotContents } from '../../workspace/snapshot/contents';
import type { TurnChange } from './committed-file';

/** Gives a path's first name, where neither these steps made that file nor the commit has it. */
export async function sourceFinder(
  contents: SnapshotContents,
  commit: string | null,
  steps: TurnChange[],
): Promise<(path: string) => string | undefined> {
  const oldNames = new Map<string, string>();
  for (const own of groupBy(steps, ({ turn }) => turn).values())
    for (const [to, from] of await findRenames(
      contents.blobs,
      own.map(({ change }) => change),
    ))
      oldNames.set(to, from);
  const committed = await contents.committed('', commit, [...oldNames.values()]);
  const byPath = groupBy(steps, ({ change }) => change.path);

  return (path) => {
    const names = new Set([path]);
    for (const name of names) names.add(oldNames.get(name) ?? name);
    const [, ...earlier] = names;
    const first = earlier.at(-1);
    const isMade = byPath.get(first ?? '')?.[0].change.before === null;
    return isMade || earlier.some((name) => committed.get(name)?.content) ? undefined : first;
  };
}
