// A name is not a file: it may be left, and taken by another. This follows each turn's work through what came after.
import { existsSync } from 'node:fs';
import type { Author, Touch } from './authors';
import type { Departure } from './git-renames';

/** Some agents give all the turns of a session one time. */
type When = Pick<Author, 'time' | 'turn'>;

interface Move extends When, Pick<Departure, 'from' | 'to'> {
  /** What one turn renames, it renames all at once. */
  turnId?: string;
  /** The file may also have lived on under the old name. */
  isFork?: boolean;
}

const inOrder = (a: When, b: When): number => (a.time === b.time ? a.turn - b.turn : a.time - b.time);

/** The touches that were made to the file which is now at a path, whatever it was called then. */
export function touchesOf(file: string, touches: Touch[], departures: Departure[]): Touch[] {
  const byTurns = touches.flatMap(({ author: { time, turn, turnId, isAbandoned }, renames }) =>
    renames.map(({ from, to, keepsSource }): Move => {
      const isUndone = from === file && !existsSync(to);
      return { from, to, time, turn, turnId, isFork: keepsSource || isAbandoned || isUndone };
    }),
  );
  const moves = [...dated(departures, touches), ...byTurns].sort(inOrder);
  // A file that is deleted and comes back is the same file, unless a rename has a part in it.
  const telling = moves.filter(
    ({ from, to }, index) => to ?? moves.slice(index).some((it) => it.to && [it.from, it.to].includes(from)),
  );
  return touches.filter((touch) => namesAfter(touch, telling).has(file));
}

function namesAfter({ file, status, author }: Touch, moves: Move[]): Set<string> {
  // By each name, the turn that left the file there.
  const names = new Map([[file, status === 'deleted' ? undefined : author.turnId]]);
  for (const move of moves) {
    const { from, to, turnId, isFork } = move;
    if (inOrder(move, author) < 0 || !names.has(from) || (turnId && names.get(from) === turnId)) continue;
    if (!isFork) names.delete(from);
    if (to) names.set(to, turnId);
  }
  return new Set(names.keys());
}

/** Git knows only between which commits a file left. It had gone once a turn made another, or used the new name. */
function dated(departures: Departure[], touches: Touch[]): Move[] {
  const kept = touches.filter(({ author }) => !author.isAbandoned);
  let next: When = { time: Infinity, turn: 0 };
  const newestFirst = departures.toReversed().map(({ from, to, earliest, latest }) => {
    const since = kept.filter(({ author }) => author.time > earliest);
    const remade = since.filter(({ file, status }) => file === from && status === 'added');
    const bounds: When[] = [
      ...remade.map(({ author }) => ({ time: author.time, turn: author.turn - 1 })),
      ...since.filter(({ file }) => file === to).map(({ author }) => author),
    ];
    const isRemadeUnseen = latest === Infinity && remade.length === 0 && existsSync(from);
    bounds.push({ time: isRemadeUnseen ? earliest : latest, turn: 0 });
    next = bounds.reduce((first, bound) => (inOrder(bound, first) < 0 ? bound : first), next);
    return { from, to, time: next.time, turn: next.turn };
  });
  return newestFirst.reverse();
}
