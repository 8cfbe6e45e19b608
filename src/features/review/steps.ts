// What a session's agents have changed, and how much of that the user has marked as reviewed.
import type { Session } from '../../sessions/session';
import type { Blobs } from '../../store/blobs';
import { attemptOf } from '../../tree/attempts';
import { append, groupBy } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { reversed } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { FolderTimeline } from '../../tree/folder-timeline';
import { previewOfTurn } from '../../tree/summary';
import { transferOf, transfersInForce } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { turnName } from '../../tree/turn-name';
import { lineage, type Turn } from '../../tree/turns';

/** One turn's change of one file. */
export interface ReviewStep {
  sessionId: string;
  turnId: string;
  /** Such as “turn 3”. */
  name: string;
  prompt: string;
  time: number;
  change: FileChange;
  /** Its turn is no longer on the path to the leaf, but its lines may still be on disk. */
  isLeftBehind: boolean;
  /** What has taken some or all of it back. Whatever stands in the place of that is the user's. */
  rejections: FileChange[];
  isReviewed: boolean;
}

export interface SessionSteps {
  sessionId: string;
  title: string;
  root: string;
  /** A mark reaches as far as this entry, and not to what came after the user looked. */
  throughId: string;
  steps: ReviewStep[];
  blobs: Blobs;
}

export function stepsOf({ id: sessionId, tree, blobs }: Session, root: string): SessionSteps {
  const { effects } = historyOf(tree);
  const reviewedTo = new Map<string, number>();
  for (const { paths, targetId } of tree.entriesOf('review'))
    for (const path of paths)
      reviewedTo.set(path, Math.max(reviewedTo.get(path) ?? -1, tree.node(targetId)?.seq ?? -1));

  const onPath = new Set(lineage(tree.leaf?.turn));
  const [rejections, newNames] = [rejectionsIn(tree, onPath), newNamesIn(tree)];
  // A revert is the user's own doing, and an attempt that was not kept never reached the folder.
  const counts = (turn: Turn): boolean =>
    transferOf(turn)?.kind !== 'revert' && (onPath.has(turn) || !attemptOf(turn));
  const nodes = [...effects.keys()].flatMap((id) => tree.node(id) ?? []).sort((a, b) => a.seq - b.seq);
  const steps = [...groupBy(nodes, ({ turn }) => turn)].flatMap(([turn, own]) => {
    const about = {
      sessionId,
      turnId: turn.id,
      name: turnName(tree, turn.id),
      prompt: previewOfTurn(turn),
      isLeftBehind: !onPath.has(turn),
    };
    return (counts(turn) ? own : []).flatMap(({ id, seq, head }) =>
      (effects.get(id) ?? []).map((change) => {
        const path = newNames.get(`${id} ${change.path}`) ?? change.path;
        return {
          ...about,
          time: head.time,
          change: { ...change, path },
          rejections: rejections.get(`${turn.id} ${path}`) ?? [],
          isReviewed: [change.path, path].some((name) => seq <= (reviewedTo.get(name) ?? -1)),
        };
      }),
    );
  });
  return { sessionId, title: tree.title, root, throughId: nodes.at(-1)?.id ?? '', steps, blobs };
}

/** By `TURN PATH`: the user's reverts and rejections, and the ends of worktrees that were not merged. */
function rejectionsIn(tree: SessionTree, onPath: Set<Turn>): Map<string, FileChange[]> {
  const { transfers, restores, effects } = historyOf(tree);
  const [inForce, rejections] = [new Set(transfersInForce(onPath)), new Map<string, FileChange[]>()];
  for (const { transfer, changes = [] } of transfers)
    for (const id of transfer?.kind === 'revert' && inForce.has(transfer) ? transfer.turnIds : [])
      for (const change of changes) append(rejections, `${id} ${change.path}`, change);
  const left = restores.flatMap(({ reason, merged = [] }) => (reason === 'worktree' ? merged : []));
  for (const id of new Set(left.flatMap(({ out }) => out)))
    for (const change of effects.get(id) ?? [])
      append(rejections, `${tree.turn(id)?.id} ${change.path}`, reversed(change));
  return rejections;
}

/** By `ENTRY PATH`: what the user or git is known to have renamed that file to. */
function newNamesIn(tree: SessionTree): Map<string, string> {
  const hasRenames = [...historyOf(tree).snapshotsById.values()].some(({ renames }) => renames);
  const files = hasRenames ? [...new FolderTimeline(tree).files.values()] : [];
  return new Map(
    files.flatMap(({ path, steps }) => steps.map(({ id, change }) => [`${id} ${change.path}`, path])),
  );
}
