// What a session's agents have changed, and how much of that the user has marked as reviewed.
import { Session } from '../../sessions/session';
import type { Blobs } from '../../store/blobs';
import { attemptOf } from '../../tree/attempts';
import { groupBy } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import { previewOfTurn } from '../../tree/summary';
import { transferOf } from '../../tree/transfers';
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
      (effects.get(id) ?? []).map((change) => ({
        ...about,
        time: head.time,
        change,
        isReviewed: seq <= (reviewedTo.get(change.path) ?? -1),
      })),
    );
  });
  return { sessionId, title: tree.title, root, throughId: nodes.at(-1)?.id ?? '', steps, blobs };
}
