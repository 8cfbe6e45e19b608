// Whether what is on disk may be overwritten: only if all of it is the work of turns.
import { type FileChange, UNKNOWN } from './entries';
import { type Content, historyOf } from './file-history';
import type { SessionTree } from './tree';
import { type Node, pathTo } from './turns';

/**
 * Tells, of a change from the disk to how a file stood at `to`, whether it would drop an edit that no
 * turn made. The turns of `relatives`, which share the folder, count too.
 */
export function conflictTest(
  tree: SessionTree,
  to: string | null,
  relatives: SessionTree[] = [],
): (change: FileChange) => boolean {
  const { effects, originals } = historyOf(tree);
  const builtOn = new Set<string>();
  for (const { id } of originals.size > 0 ? pathTo(tree.node(to)) : []) {
    for (const { path, before, after } of effects.get(id) ?? [])
      builtOn.add(`${before} ${path}`).add(`${after} ${path}`);
  }

  return ({ path, before, after, modes }) => {
    const writes = [tree, ...relatives].flatMap((it) => historyOf(it).writes.get(path) ?? []);
    const isModeByHand =
      before !== null &&
      after !== null &&
      modes?.before !== modes?.after &&
      !writes.some((write) => [write.modes?.before, write.modes?.after].includes(modes?.before));

    // Back through the turns that made the content, until one starts from something that is not lost.
    const ancestors = new Set<Content>([before]);
    for (const content of ancestors) {
      if (content === UNKNOWN) continue;
      if (content === after || content === originals.get(path)?.content || builtOn.has(`${content} ${path}`))
        return isModeByHand;
      for (const write of writes) if (write.after === content) ancestors.add(write.before);
    }
    return true;
  };
}

/**
 * Tells, of a change from the disk to how a file stood at `to`, whether a move there concerns the file: the
 * entries `crossed` changed it, or it still holds what a turn on another branch wrote.
 */
export function leftBehindTest(
  tree: SessionTree,
  to: string | null,
  crossed: Node[],
  relatives: SessionTree[],
): (change: FileChange) => boolean {
  const { effects } = historyOf(tree);
  const changesOf = (nodes: Node[]): FileChange[] => nodes.flatMap(({ id }) => effects.get(id) ?? []);
  const keyOf = ({ path, before, after }: FileChange): string => `${before} ${after} ${path}`;
  const paths = new Set(changesOf(crossed).map(({ path }) => path));
  const onPath = new Set(changesOf(pathTo(tree.node(to))).map(keyOf));

  return ({ path, before }) =>
    paths.has(path) ||
    [tree, ...relatives]
      .flatMap((it) => historyOf(it).writes.get(path) ?? [])
      .some((write) => write.after === before && !onPath.has(keyOf(write)));
}
