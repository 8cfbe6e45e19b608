// Attempts are turns that ran in scratch copies, and checks are what a command made of a turn's files.
import type { Attempt, HeadOf } from './entries';
import type { SessionTree } from './tree';
import { lineage, type Node, type Turn } from './turns';

export type Check = HeadOf<'check'>;
export type Verdict = 'passed' | 'failed' | 'skipped' | 'stopped';

/** As in `git bisect run`. */
const CANNOT_TELL = 125;

export function attemptOf(turn: Turn | undefined): Attempt | undefined {
  const head = turn?.kind === 'prompt' ? turn.first.head : undefined;
  return head?.type === 'prompt' ? head.attempt : undefined;
}

/** The ways of the race that a turn is part of, each as its first turn and the follow-ups that lead to its newest. */
export function waysOf(tree: SessionTree, turn: Turn): Turn[][] {
  const raceId = attemptOf(turn)?.raceId;
  const isOfRace = (it: Turn): boolean => raceId !== undefined && attemptOf(it)?.raceId === raceId;
  const newest = new Map(tree.turns.filter(isOfRace).map((it) => [attemptOf(it)?.way, it]));
  return [...newest.values()].map((end) => [...lineage(end)].filter(isOfRace).reverse());
}

/** The latest that was run on the turn. */
export const checkOf = (tree: SessionTree, turn: Turn): Check | undefined =>
  tree.entriesOf('check').findLast(({ targetId }) => tree.turn(targetId) === turn);

/** The latest that was run on the files as they stood at that very entry. */
export const checkAt = (tree: SessionTree, node: Node): Check | undefined =>
  tree.entriesOf('check').findLast(({ targetId }) => tree.node(targetId) === node);

export function verdictOf({ exitCode, timedOut }: Pick<Check, 'exitCode' | 'timedOut'>): Verdict {
  if (exitCode === null) return timedOut ? 'failed' : 'stopped';
  return exitCode === 0 ? 'passed' : exitCode === CANNOT_TELL ? 'skipped' : 'failed';
}
