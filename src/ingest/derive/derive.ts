// A session's files, worked out from what its agent wrote down. Content is exact, a guess that says so, or unknown.
import { posix } from 'node:path';
import type { Session } from '../../sessions/session';
import type { FileChange, HeadOf } from '../../tree/entries';
import { isExact, UNKNOWN } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import type { Node } from '../../tree/turns';
import { pathWithin } from '../../workspace/paths';
import { uniqueEntryId } from '../import/ids';
import { changeOf } from './change';
import { marksOf, tailToDerive } from './frontier';
import { type Solution, solve, type SolvedEdit } from './solve';
import { isEdit, timelineOf } from './timeline';

export interface Sources {
  transcript: string | undefined;
  /** Where its folder is now, if files there may be copied. */
  ownFolder: string | undefined;
}

type Derived = HeadOf<'files'>[];

/**
 * Entries for what is new. There is one for `through`, which marks that all up to there has been read. With an
 * `outer` folder around the session's, its files count too. Their paths start with `../`, and are not for storing.
 */
export async function deriveFiles(
  session: Session,
  through: Node,
  { transcript, ownFolder }: Sources,
  outer?: string,
): Promise<Derived> {
  const [{ workspace }, mayCopyDisk] = [session.header, ownFolder !== undefined];
  const below = outer && ownFolder && pathWithin(outer, ownFolder);
  const marks = [through, ...(await marksOf(session.tree))];
  const timeline = await timelineOf(session, transcript, { levelsUp: below ? below.split('/').length : 0 });
  const solution = await solve(timeline, { folder: outer ?? ownFolder ?? workspace, mayCopyDisk });
  const fromFolder = (path: string): string => (below ? posix.relative(`/${below}`, `/${path}`) : path);
  const edits = solution.edits.map((it) => ({
    ...it,
    path: fromFolder(it.path),
    from: it.from && fromFolder(it.from),
  }));
  return entriesFor(session, marks, { ...solution, edits });
}

/** The same from the session's last turns alone. Undefined where the rest of it might tell more. */
export async function deriveTail(
  session: Session,
  through: Node,
  { transcript, ownFolder }: Sources,
): Promise<Derived | undefined> {
  const tail = await tailToDerive(session.tree);
  if (!tail?.nodes.includes(through)) return undefined;
  const marks = [through, ...(await marksOf(session.tree))];
  const timeline = await timelineOf(session, transcript, { tail });
  // A subagent's file may begin with its parent's history, which only the whole session tells from its own.
  if (timeline.some((moment) => isEdit(moment) && moment.isSubagents)) return undefined;

  const { writes } = historyOf(session.tree);
  const wasChanged = (path: string): boolean => writes.has(path);
  const folder = ownFolder ?? session.header.workspace;
  const solved = await solve(timeline, { folder, mayCopyDisk: ownFolder !== undefined, wasChanged });
  const entries = await entriesFor(session, marks, solved);
  // Commands leave many files unknown, and earlier turns tell nothing of one that they did not change.
  const byCommands = new Set(solved.edits.flatMap(({ edit, path }) => (edit.command ? path : [])));
  const isSettled = (change: FileChange): boolean => {
    const last = writes.get(change.path)?.at(-1);
    if (!last && byCommands.has(change.path)) return true;
    return isExact(change) && !change.isGuess && last?.after !== UNKNOWN && !last?.isGuess;
  };
  return entries.every(({ changes }) => changes.every(isSettled)) ? entries : undefined;
}

async function entriesFor(session: Session, marks: Node[], solution: Solution): Promise<Derived> {
  const own = solution.commands.filter(({ isSubagents }) => !isSubagents);
  const commands = new Map(own.map((command) => [command.node, command]));
  const shared = new Set(solution.edits.flatMap(({ edit }) => (edit.command?.isShared ? edit.node : [])));
  const told = own.filter(({ isComplete, isGits }) => isComplete || isGits).map(({ node }) => node);
  const byNode = editsByNode(solution.edits);
  const nodes = [...new Set([...byNode.keys(), ...told, ...marks])].sort((a, b) => a.seq - b.seq);

  const { steps } = historyOf(session.tree);
  const entries: Derived = [];
  for (const node of nodes) {
    const [known, edits, command] = [steps.get(node.id), byNode.get(node) ?? [], commands.get(node)];
    // Git may have told that the command's changes were its own.
    if (command && known?.length === 0 && !solution.hasAskedGit) continue;
    const earlier = counterparts(edits, known ?? []);
    const changes: FileChange[] = [];
    for (const edit of edits) changes.push(await changeOf(edit, earlier.get(edit), session.blobs));
    // Where a subagent's file has gone, less is found than was.
    const wouldLose =
      !command?.isGits && known?.some(({ path }) => countOf(path, edits) < countOf(path, known));
    const isSame = known?.length === changes.length && changes.every((change, at) => change === known[at]);
    if (wouldLose || isSame) continue;

    const { id: targetId, time } = node.head;
    const stamp = { id: uniqueEntryId(), parentId: targetId, time, imported: true } as const;
    const flags = {
      ...(command?.isComplete && ({ isComplete: true } as const)),
      ...(shared.has(node) && ({ isShared: true } as const)),
    };
    entries.push({ type: 'files', ...stamp, targetId, origin: 'derived', changes, ...flags });
  }
  return entries;
}

function editsByNode(all: SolvedEdit[]): Map<Node, SolvedEdit[]> {
  const byNode = new Map<Node, SolvedEdit[]>();
  const latest = new Map<string, Node>();
  for (const solved of all) {
    // Subagents that ran side by side may end in another order than they edited a file in.
    const [own, previous] = [solved.edit.node, latest.get(solved.path)];
    const node = previous?.turn === own.turn && previous.seq > own.seq ? previous : own;
    latest.set(solved.path, node);
    byNode.set(node, [...(byNode.get(node) ?? []), solved]);
  }
  return byNode;
}

const countOf = (path: string, all: { path: string }[]): number =>
  all.filter((it) => it.path === path).length;

/** What was derived for each edit before. A file that now has more edits than then starts afresh. */
function counterparts(edits: SolvedEdit[], known: FileChange[]): Map<SolvedEdit, FileChange | undefined> {
  const left = known.filter(({ path }) => countOf(path, known) === countOf(path, edits));
  return new Map(
    edits.map((edit) => {
      const at = left.findIndex(({ path }) => path === edit.path);
      return [edit, at < 0 ? undefined : left.splice(at, 1)[0]];
    }),
  );
}
