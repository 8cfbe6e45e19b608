import type { NewEntry, Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { copyLines } from '../store/copy-lines';
import type { Lines } from '../store/journal';
import { encodeAll } from '../store/line-codec';
import { type Entry, isKnown } from '../tree/entries';
import { BusyError, causeAt } from '../tree/errors';
import { freshId } from '../tree/ids';
import { parentsFirst } from '../tree/revisions';
import { projectNamedBy } from '../tree/session-facts';
import type { SessionTree } from '../tree/tree';
import { idBefore, type Node, pathTo } from '../tree/turns';
import { taskFolderOf } from '../workspace/copies/task-folder';
import { damageNotes } from './export/damage-notes';
import { entriesAbout, standingOf } from './files/for-fork';
import { requireIdle } from './move';
import { handoversOf } from './runs/answerer';

/** `notes` say what the fork lacks. */
export type ForkOutcome =
  { type: 'branched'; fork: Session; notes: string[] } | { type: 'failed'; cause: string };

/** The leaf, or while a run streams a reply there, the turn before it. */
export function lastFinishedId(session: Session, leafId: string | null): string | null {
  const turn = session.tree.turn(leafId);
  return turn && turn.id === session.streamingTurnId ? idBefore(turn) : leafId;
}

/**
 * Copies root-to-`at` into a new session, which comes back open and locked. Nothing is written to the
 * source, and its lock is not needed.
 */
export async function forkSession(
  store: SessionStore,
  source: Session,
  at: string | null,
  {
    workspace = source.header.workspace,
    getsOwnFiles = false,
  }: { workspace?: string | null; getsOwnFiles?: boolean } = {},
): Promise<ForkOutcome> {
  if (source.tree.turn(at)?.id === source.run?.turnId) await requireIdle(source);
  if (lastFinishedId(source, at) !== at) {
    throw new BusyError(
      'That turn is still being answered in another window. Fork an earlier one, or wait for it.',
    );
  }
  const { tree, journal } = source;
  const header = store.newHeader({
    workspace,
    spawnDepth: source.header.spawnDepth + 1,
    forkedFrom: { sessionId: source.id, entryId: at },
    project: workspace === source.header.workspace ? projectNamedBy(source.header, tree) : undefined,
  });
  const [path, title] = [pathTo(tree.node(at)), await titleOfFork(store, source)];
  async function* lines(): AsyncGenerator<Lines> {
    yield* copyLines(journal, entriesToCopy(tree, path));
    yield* encodeAll([...handoversOf(tree, path), ...entriesAbout(tree, path)]);
    const isSameFolder = workspace === source.header.workspace && !taskFolderOf(store.home, source.id);
    yield* encodeAll(
      closingEntries(tree, path, title, getsOwnFiles ? [] : standingOf(tree, path, isSameFolder)),
    );
  }
  try {
    const fork = await store.create(header, lines());
    return { type: 'branched', fork, notes: damageNotes(source, 'fork') };
  } catch (error) {
    return { type: 'failed', cause: causeAt(error) };
  }
}

/** Its source's, numbered so that no two of a family have the same. */
async function titleOfFork(store: SessionStore, { tree }: Session): Promise<string> {
  const [stem, taken] = [
    tree.title.replace(/^Fork( \d+)?: /, ''),
    new Set((await store.rows()).map((it) => it.title)),
  ];
  for (let number = 1; ; number++) {
    const title = `Fork${number > 1 ? ` ${number}` : ''}: ${stem}`;
    if (!taken.has(title)) return title;
  }
}

/** The path, and the entries of unknown types that hang from it. */
function entriesToCopy(tree: SessionTree, path: Node[]): { seq: number }[] {
  if (!tree.hasUnknownTypes) return path;
  const entries: { seq: number; parent?: Node }[] = [...path];
  const copied = new Set<string | null>([null, ...path.map(({ id }) => id)]);
  for (const [seq, head] of tree.log.entries()) {
    if (isKnown(head) || !copied.has(head.parentId)) continue;
    copied.add(head.id);
    entries.push({ seq });
  }
  // A revision can give an entry a parent that came after it.
  return parentsFirst(
    entries.sort((a, b) => a.seq - b.seq),
    ({ parent }) => parent,
  );
}

/** Labels, a title, what the turns left behind did to this folder's files, and the leaf. */
function closingEntries(tree: SessionTree, path: Node[], title: string, standing: NewEntry[]): Entry[] {
  const at = path.at(-1)?.id ?? null;
  const entries: NewEntry[] = [];
  for (const node of tree.labels.size > 0 ? path : []) {
    const label = node === node.turn.first ? tree.labels.get(node.turn.id) : undefined;
    if (label !== undefined) entries.push({ type: 'label', parentId: at, targetId: node.id, label });
  }
  if (path.length > 0 || tree.name) entries.push({ type: 'title', parentId: at, title });

  entries.push(...standing);
  entries.push({ type: 'move', parentId: at, to: at, reason: 'fork' });

  return entries.map((entry) => ({ ...entry, id: freshId(8, (id) => tree.has(id)), time: Date.now() }));
}
