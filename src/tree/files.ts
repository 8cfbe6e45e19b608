// What turns changed in the files.
import { groupBy } from './collections';
import type { FileChange } from './entries';
import { changesNothing, compacted, composed, isExact } from './file-change';
import { historyOf, type SnapshotEntry } from './file-history';
import { callsCommand, commandsBehind } from './steps';
import type { SessionTree } from './tree';
import type { Node } from './turns';

/** Coppice's own tools start with this. */
export const OWN_TOOL_PREFIX = 'coppice_';

export interface Difference extends FileChange {
  /**
   * The changes that it is made of, where the whole would mislead: it is not known, or something other than a
   * turn changed the file in between. Otherwise there are none.
   */
  steps: FileChange[];
}

/** What to show, count or blame of a difference. */
export const partsOf = (difference: Difference): FileChange[] =>
  difference.steps.length > 0 || !isExact(difference) ? difference.steps : [difference];

export const effectsOf = (tree: SessionTree, nodes: Node[]): FileChange[] => {
  const { effects } = historyOf(tree);
  return nodes.flatMap(({ id }) => effects.get(id) ?? []);
};

/** What a run of entries did to each file. */
export function netChanges(tree: SessionTree, nodes: Node[]): Difference[] {
  const differences = [...groupBy(effectsOf(tree, nodes), ({ path }) => path).values()].flatMap((changes) => {
    const [whole, parts] = [composed(changes), compacted(changes)];
    // Between steps that are not known, nothing shows that anyone else was at work.
    const isWhole = isExact(whole) && (parts.length <= 1 || !changes.every(isExact));
    if (isWhole) return changesNothing(whole) ? [] : { ...whole, steps: [] };
    return { ...whole, steps: parts };
  });
  return differences.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files that a turn changed. Until they have been derived, another agent's are known by name alone. */
export function pathsChangedIn(tree: SessionTree, nodes: Node[]): string[] {
  const { derived, snapshots } = historyOf(tree);
  const named = derived.size + snapshots.size > 0 ? [] : nodes;
  const edited = named.flatMap(({ head }) => (head.type === 'reply' ? (head.edited ?? []) : []));
  return [...new Set([...netChanges(tree, nodes).map(({ path }) => path), ...edited])];
}

/** The replies with commands whose changes neither a snapshot nor their agent has told. Some may have only looked. */
export function unrecordedCommands(tree: SessionTree, nodes: Node[]): Node[] {
  const { seenBy, derived } = historyOf(tree);
  const unseen = nodes.filter(({ id }) => !seenBy.has(id) && !derived.get(id)?.isComplete);
  // A command that was cut off has no result.
  const repliesOf = (node: Node): Node[] =>
    node.children === 0 && callsCommand(node) ? [node] : commandsBehind(node);
  return [...new Set(unseen.flatMap(repliesOf))];
}

export const snapshotsIn = (tree: SessionTree, nodes: Node[]): SnapshotEntry[] => {
  const { snapshots } = historyOf(tree);
  return nodes.flatMap(({ id }) => snapshots.get(id) ?? []);
};
