// What a fork has to know of files, to need nothing of its source.
import type { NewEntry } from '../../sessions/session';
import { without } from '../../tree/collections';
import type { Entry } from '../../tree/entries';
import { FolderTimeline } from '../../tree/folder-timeline';
import type { SessionTree } from '../../tree/tree';
import type { Node } from '../../tree/turns';

/** The entries that say what the path changed, or what was made of it. They keep their ids, by which snapshots name one another. */
export function entriesAbout(tree: SessionTree, path: Node[]): Entry[] {
  const all = [
    ...tree.fileEntries.filter((it) => it.type === 'files' || it.type === 'snapshot'),
    ...tree.entriesOf('check'),
  ];
  const copied = new Set<Node | undefined>(all.length > 0 ? path : []);
  const inForce = (id: string): string => tree.node(id)?.id ?? id;
  const reviews = tree.entriesOf('review').flatMap((entry) => {
    const through = tree.node(entry.targetId)?.seq ?? -1;
    const targetId = path.findLast(({ seq }) => seq <= through)?.id;
    return targetId ? { ...entry, parentId: targetId, targetId } : [];
  });
  const about = all.flatMap((entry): Entry | [] => {
    const targetId = inForce(entry.targetId);
    if (!copied.has(tree.node(targetId))) return [];
    return {
      ...entry,
      parentId: targetId,
      targetId,
      ...('writerIds' in entry && { writerIds: entry.writerIds?.map(inForce) }),
    };
  });
  return [...about, ...reviews];
}

/** Which of the path's changes the fork's folder lacks, and which others it holds. */
export function standingOf(tree: SessionTree, path: Node[], isSameFolder: boolean): NewEntry[] {
  if (tree.fileEntries.length === 0) return [];
  const copied = new Set(path.map(({ id }) => id));
  const files = [...new FolderTimeline(tree).files.values()].map((file) => {
    const [held, own] = [isSameFolder ? file.heldNow : [], file.steps.filter(({ id }) => copied.has(id))];
    const merged = {
      path: file.path,
      out: without(own, held).map(({ id }) => id),
      in: held.map(({ id }) => id),
    };
    return {
      merged,
      left: without(held, own),
      isPlain: held.length === own.length && merged.out.length === 0 && !own.some((it) => it.isAttempt),
    };
  });
  const odd = files.filter(({ isPlain }) => !isPlain);
  const left = odd.flatMap(({ left, merged }) =>
    left.map(({ id, time, change }) => ({ id, time, change: { ...change, path: merged.path } })),
  );
  const parentId = path.at(-1)?.id ?? null;
  return odd.length > 0
    ? [{ type: 'restore', parentId, reason: 'fork', changes: [], merged: odd.map((it) => it.merged), left }]
    : [];
}
