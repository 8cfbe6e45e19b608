// The turns that a transfer is about, and what they changed.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import { requireOwnFolder } from '../../engine/host';
import { openSession } from '../../ingest/open';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { netChanges, partsOf } from '../../tree/files';
import { findTurn } from '../../tree/find-turn';
import { lastTalkedAt, projectNamedBy } from '../../tree/session-facts';
import { isSideQuestion, sideThreadOf } from '../../tree/side-questions';
import { transferOf, transfersInForce } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node, nodesOf, pathTo } from '../../tree/turns';
import { prefixOf } from '../../workspace/git/layout';
import { inProjectAround } from '../../workspace/projects';

export interface Source {
  session: Session;
  /** The entry that the user named. */
  end: Node;
}

/** `from` names another session of this project, in which a turn's number counts on the path to its own leaf. */
export async function sourceOf(
  context: SessionContext,
  turn: string,
  from: string | undefined,
): Promise<Source> {
  const { engine, session, at, closeLater } = context;
  const source =
    from === undefined ? session : await openSession(engine.store, engine.host.surroundings(), from);
  if (from !== undefined) closeLater(source);
  if (source === session) return { session, end: findTurn(session.tree, at, turn) };
  const [root, { header, tree }] = [requireOwnFolder(engine.host, session), source];
  const isHere = await inProjectAround(engine.store.home, root);
  const folder = {
    workspace: header.workspace,
    project: projectNamedBy(header, tree),
    updatedAt: lastTalkedAt(header, tree),
  };
  // A folder that is gone cannot be told to be another project's.
  const isKnown = header.workspace !== null && existsSync(header.workspace);
  if (isKnown && !sameFolder(session.header.workspace, header.workspace) && !isHere(folder))
    throw new CoppiceError(`That session belongs to another project, in ${header.workspace}.`);
  await catchUpFiles(engine, source);
  return { session: source, end: findTurn(source.tree, source.tree.leafId, turn) };
}

/** The entries of each turn on the way to `end` that the path to `at` has neither been through nor been brought. */
export function turnsLacking(tree: SessionTree, at: string | null, { session, end }: Source): Node[][] {
  const keyOf = ({ id, head }: Node): string => `${id} ${head.time}`;
  const own = pathTo(tree.node(at));
  const shared = new Set(own.map(keyOf));
  const brought = transfersInForce(lineage(tree.turn(at))).filter(
    (it) => it.kind !== 'revert' && !it.isPartial,
  );
  const had = new Set([...own.map(({ turn }) => turn.id), ...brought.flatMap(({ turnIds }) => turnIds)]);
  const ownIds = new Set(own.map(({ turn }) => turn.id));
  const isLacking = (node: Node): boolean => {
    const transfer = transferOf(node.turn);
    // The other branch may itself have taken turns from this one.
    const isEcho = transfer && transfer.kind !== 'revert' && transfer.turnIds.every((id) => had.has(id));
    const isBrought = had.has(node.turn.id) && !ownIds.has(node.turn.id);
    return !shared.has(keyOf(node)) && !isBrought && !isEcho && (!!node.turn.prompt || !!transfer);
  };
  const lacking = new Set(pathTo(session.tree.node(end.id)).filter(isLacking));
  // A side question comes alone, wherever it was asked.
  return (isSideQuestion(end.turn) ? sideThreadOf(end.turn) : pathTo(end.turn))
    .map((turn) => nodesOf(turn, turn === end.turn ? end : turn.last).filter((node) => lacking.has(node)))
    .filter((nodes) => nodes.length > 0);
}

/** A file that something else changed in the middle of a turn has several changes, one after the other. */
export function seriesOf(source: Session, turns: Node[][], target: Session): FileChange[][] {
  const [from, to] = [source, target].map(({ header: { workspace } }) =>
    workspace !== null && existsSync(workspace) ? `/${prefixOf(workspace)}` : undefined,
  );
  const pathHere = (path: string): string => (from && to ? posix.relative(to, posix.join(from, path)) : path);
  return turns.flatMap((nodes) => {
    const parts = netChanges(source.tree, nodes).map((it) => (partsOf(it).length > 0 ? partsOf(it) : [it]));
    return Array.from({ length: Math.max(0, ...parts.map(({ length }) => length)) }, (_, index) =>
      parts.flatMap(({ [index]: it }) =>
        it ? { ...it, path: pathHere(it.path), from: it.from && pathHere(it.from) } : [],
      ),
    );
  });
}
