// What happened to the files around a turn that is not its own doing, and where it stands in git.
import { historyOf } from '../../tree/file-history';
import { snapshotsIn } from '../../tree/files';
import { count } from '../../tree/text';
import { droppedOn } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node, type Turn } from '../../tree/turns';
import { offersAfterBisect } from '../wording/copies';
import type { BisectResult, GitFacts, Mark, SessionState } from './views';

export function marksIn(tree: SessionTree, nodes: Node[]): Mark[] {
  return snapshotsIn(tree, nodes).flatMap(({ id: snapshotId, targetId, git, user, others }) => {
    const isBefore =
      tree.node(targetId) === tree.turn(targetId)?.first &&
      historyOf(tree).snapshotsById.get(snapshotId)?.moment === 'start';
    const filesIn = (changes: { path: string }[]): string =>
      count(new Set(changes.map(({ path }) => path)).size, 'file');
    const texts = [
      ['git', git?.summary],
      ['others', others && `${filesIn(others)} changed outside this conversation`],
      ['user', user && `You changed ${filesIn(user)}`],
    ] as const;
    return texts.flatMap(([by, text]) => (text ? { snapshotId, by, text, isBefore } : []));
  });
}

export function gitFactsOf(tree: SessionTree, nodes: Node[]): GitFacts {
  const snapshots = snapshotsIn(tree, nodes);
  const commits = snapshots.flatMap((snapshot) => snapshot.commits ?? []);
  return {
    branch: historyOf(tree).branches.get(snapshots.at(-1)?.id ?? ''),
    commits: commits.length > 0 ? commits : undefined,
  };
}

/** The latest that ended at a turn: at its culprit, or with none, at the end of the path. */
export function bisectAt(tree: SessionTree, turn: Turn): BisectResult | undefined {
  const found = tree.entriesOf('bisect').findLast((it) => tree.turn(it.targetId ?? it.parentId) === turn);
  return (
    found && {
      command: found.command,
      message: found.message,
      offers: offersAfterBisect(tree, found),
      isAtMark: found.mark !== undefined,
    }
  );
}

export function transfersIn(tree: SessionTree): Pick<SessionState, 'transfers' | 'droppedIds'> {
  const { transfers } = historyOf(tree);
  const dropped = transfers.some((it) => it.transfer?.isDrop)
    ? droppedOn(tree, lineage(tree.leaf?.turn))
    : [];
  return {
    transfers: transfers.flatMap(({ id, fromId }): SessionState['transfers'] => {
      const source = tree.turn(fromId);
      return source ? [[id, source.id]] : [];
    }),
    droppedIds: [...dropped].map(([{ id }]) => id),
  };
}
