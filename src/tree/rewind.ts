import { CoppiceError } from './errors';
import { count, previewOf } from './text';
import type { SessionTree } from './tree';
import { isSummary, lineage, pathTo, type Turn } from './turns';

/** The whole target of a rewind. A confirmation counts only for an equal one. */
export interface Rewind {
  sessionId: string;
  /** The session's leaf when it was planned. A chat may plan one from elsewhere. */
  leafId: string | null;
  from: string | null;
  to: string | null;
  by: number;
  kept: number;
  /** The first turn left behind, whose prompt goes back to the input box. */
  firstLeftId: string | null;
}

export function planRewind(sessionId: string, tree: SessionTree, from: string | null, turns: string): Rewind {
  const length = tree.turn(from)?.number ?? 0;
  const history = `this branch has ${count(length, 'turn')}`;
  if (!/^0*[1-9]\d*$/.test(turns)) {
    throw new CoppiceError(
      `Rewind takes a number of turns from 1 up, not “${previewOf(turns)}”: ${history}.`,
    );
  }
  const by = Number(turns);
  const kept = length - by;
  for (const turn of lineage(tree.turn(from))) {
    if (turn.prompt && turn.number === kept + 1) {
      return {
        sessionId,
        leafId: tree.leafId,
        from,
        to: endOfTurnAbove(turn),
        by,
        kept,
        firstLeftId: turn.id,
      };
    }
  }
  throw new CoppiceError(`Cannot rewind ${count(by, 'turn')}: ${history}.`);
}

/** To exactly this turn of the path, which may be a summary, or have only a summary after it. */
export function planRewindTo(
  sessionId: string,
  tree: SessionTree,
  from: string | null,
  target: Turn,
): Rewind {
  const path = pathTo(tree.turn(from));
  const [next, ...later] = path.slice(path.indexOf(target) + 1);
  if (!next || !path.includes(target))
    throw new CoppiceError('Only an earlier turn of this branch can be rewound to.');
  const to = (next.prompt ?? next.first).parent?.head.id ?? null;
  const left = [next, ...later].filter((turn) => turn.prompt);
  return {
    sessionId,
    leafId: tree.leafId,
    from,
    to,
    by: left.length,
    kept: target.number,
    firstLeftId: left[0]?.id ?? null,
  };
}

/** A summary between the two turns is left behind too, so the turn that is kept has its full history. */
function endOfTurnAbove({ prompt }: Turn): string | null {
  let end = prompt?.parent;
  while (end && isSummary(end.turn)) end = end.parent;
  return end?.head.id ?? null;
}
