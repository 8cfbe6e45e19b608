import { attemptOf } from './attempts';
import { isSideQuestion } from './side-questions';
import { transferOf } from './transfers';
import type { SessionTree } from './tree';
import { lineage, type Turn } from './turns';

export type Discarded = 'reverted' | 'rewound' | 'lost a race';

/** The turns whose work the path to the leaf does not have, and why not. One that it picked or merged, it has. */
export function discardedTurns(tree: SessionTree): Map<Turn, Discarded> {
  const [kept, reverted] = [new Set<Turn | undefined>(), new Set<Turn | undefined>()];
  for (const turn of lineage(tree.leaf?.turn)) {
    const transfer = reverted.has(turn) ? undefined : transferOf(turn);
    // The newest word on a turn counts.
    for (const named of [...(transfer?.sessionId ? [] : (transfer?.turnIds ?? [])), turn.id].map((id) =>
      tree.turn(id),
    )) {
      const isReverted = named !== turn && transfer?.kind === 'revert';
      if (kept.has(named) || reverted.has(named) || (isReverted && transfer.isPartial)) continue;
      (isReverted ? reverted : kept).add(named);
    }
  }
  const keptRaces = new Set([...kept].map((turn) => attemptOf(turn)?.raceId));
  const discarded = new Map<Turn, Discarded>();
  const settledAt = Math.max(
    tree.leaf?.head.time ?? 0,
    tree.moves.findLast(({ head }) => head.reason !== 'import')?.head.time ?? 0,
  );
  // Nobody has gone back on what was typed in a terminal since the leaf came to where it is.
  const isLater = (turn: Turn): boolean =>
    !!turn.first.head.imported && turn.first.head.time > settledAt && !reverted.has(turn);
  for (const turn of tree.turns.filter(
    (it) => it.prompt && !kept.has(it) && !isSideQuestion(it) && !isLater(it),
  )) {
    const raceId = attemptOf(turn)?.raceId;
    discarded.set(
      turn,
      reverted.has(turn) ? 'reverted' : raceId && keptRaces.has(raceId) ? 'lost a race' : 'rewound',
    );
  }
  return discarded;
}
