// Entries that earlier releases wrote, in today's form. They are upgraded here as they are read, and nowhere else.
import type { HeadOf } from './entries';
import { changesNothing, SHARED_FOLDER } from './file-change';
import { commandsBehind, mayHaveChangedAnything } from './steps';
import type { FileEntry, SessionTree } from './tree';
import { type Node, nodesOf } from './turns';

/** `ends` gains the entries at which such records end, and is passed again with the next. */
export function upgraded(tree: SessionTree, head: FileEntry, ends: Set<Node>): FileEntry[] {
  return head.type === 'files' && head.origin === 'recorded' ? asSnapshots(tree, head, ends) : [head];
}

/** A `recorded` entry is all that a run changed: a snapshot at either end, with no listing. */
function asSnapshots(tree: SessionTree, record: HeadOf<'files'>, ends: Set<Node>): HeadOf<'snapshot'>[] {
  const { id, parentId, time, imported, targetId, sinceId = null, isShared, lookingIds = [] } = record;
  const target = tree.node(targetId);
  if (!target || ends.has(target)) return [];
  const nodes = nodesOf(target.turn, target);
  const since = nodes.findLast((node) => node === tree.node(sinceId) || ends.has(node)) ?? nodes[0] ?? target;
  const run = nodes.slice(nodes.indexOf(since) + 1);
  ends.add(target);
  const writing = run.filter((node) => commandsBehind(node).some((reply) => !lookingIds.includes(reply.id)));
  // If files changed all the same, one of the others did more than look.
  const writers = writing.length > 0 ? writing : run.filter(mayHaveChangedAnything);
  const common = { type: 'snapshot', parentId, time, imported } as const;
  const baseId = `${id.slice(0, 56)}-start`;
  return [
    { ...common, id: baseId, targetId: since.id, moment: 'start', changes: [] },
    {
      ...common,
      id,
      targetId,
      baseId,
      moment: 'end',
      changes: record.changes.map((change) => ({ ...change, isShared })),
      writerIds: writers.map((node) => node.id),
      doubt: isShared && record.changes.length > 0 ? SHARED_FOLDER : undefined,
    },
  ];
}

/** A restore that says nothing of merging wrote whole files, and an Undo among those was forced where it dropped an edit. */
export function overwrittenBy(
  undo: HeadOf<'restore'>,
  brought: Map<string, { after: string | null }>,
): string[] {
  if (undo.merged) return undo.overwritten ?? [];
  const forced = undo.changes.filter(
    (it) => brought.get(it.path)?.after !== it.before && !changesNothing(it),
  );
  return forced.map(({ path }) => path);
}
