// What a model is told of files that are not as its conversation left them.
import type { Session } from '../../sessions/session';
import { without } from '../../tree/collections';
import { isKnown } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import { FolderTimeline } from '../../tree/folder-timeline';
import type { SessionTree } from '../../tree/tree';
import { lineage, promptedTurn } from '../../tree/turns';

const MOST_NAMED = 40;

/** For a prompt at `at` in the session's own folder. */
export function noticeForModel(
  session: Session,
  at: string | null,
  folder: string | null,
  stale: string[],
): string | undefined {
  const paths = [...new Set([...stale, ...editedElsewhere(session.tree, at)])];
  const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '';
  const notices = [
    noticeOfFolder(session, at, folder),
    paths.length > 0 &&
      `[These files were changed outside this conversation, by other turns or a restore, so they may not be as you remember them. Read them before you edit them: ${paths.slice(0, MOST_NAMED).join(', ')}${more}]`,
  ];
  return notices.filter(Boolean).join('\n') || undefined;
}

/** Going into a scratch copy or out of one, the paths in the conversation so far lead to the wrong files. */
export function noticeOfFolder(
  { tree, header }: Session,
  at: string | null,
  folder: string | null,
): string | undefined {
  const head = promptedTurn(tree.turn(at))?.prompt?.head;
  const before = head?.type === 'prompt' ? (head.attempt?.folder ?? head.folder ?? header.workspace) : null;
  if (before === null || folder === null || before === folder) return undefined;
  return `[The project's folder is now ${folder}. What this conversation has under ${before} is at the same place under the new folder. Read, change and run things only there.]`;
}

/** The files that hold other turns' changes than they did at an entry. The user's own edits are no news. */
export function staleFiles(tree: SessionTree, relatives: SessionTree[], at: string | null): string[] {
  const timeline = new FolderTimeline(tree, relatives);
  const heldThen = timeline.heldAt(at);
  const stale = [...timeline.files.values()].filter((file) => {
    const [now, then] = [file.heldNow, heldThen(file)];
    return without(now, then).length > 0 || without(then, [...now, ...file.discarded]).length > 0;
  });
  return stale.map(({ path }) => path).sort();
}

/** Until they have been derived, another agent's edits are known by name alone. */
function editedElsewhere(tree: SessionTree, at: string | null): string[] {
  if (historyOf(tree).derived.size > 0) return [];
  const [since, prompt] = [new Set<string>(), promptedTurn(tree.turn(at))?.prompt];
  for (const node of lineage(tree.node(at))) if (since.add(node.id) && node === prompt) break;
  const elsewhere = tree.since((prompt?.seq ?? -1) + 1).filter(({ id }) => !since.has(id));
  return elsewhere.flatMap((head) => (isKnown(head) && 'edited' in head ? (head.edited ?? []) : []));
}
