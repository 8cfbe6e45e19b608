import { answererOf } from '../../engine/runs/answerer';
import { attemptOf, checkOf, verdictOf } from '../../tree/attempts';
import { type Head, isKnown } from '../../tree/entries';
import { pathsChangedIn } from '../../tree/files';
import { isSideQuestion } from '../../tree/side-questions';
import { isCutAt, lastCopiedStep, stepBefore, stepsUpTo } from '../../tree/steps';
import { summarise, summariseUpTo } from '../../tree/summary';
import { transferOf } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node, nodesOf, type Turn } from '../../tree/turns';
import { gitFactsOf, marksIn } from './marks';
import type { Delta } from './protocol';
import { partsIn } from './steps';
import type { Card, Cut, Row } from './views';

/** Enough for a first screen. The view asks for the others as they come into sight. */
const CARDS_UNASKED = 12;
/** To date a turn is to read its head, which opening a huge session must not wait for. */
const MOST_DATED = 5000;

export function cardOf(tree: SessionTree, turn: Turn): Card {
  const { preview, tools, ...facts } = summarise(turn);
  const { head } = turn.last;
  const check = checkOf(tree, turn);
  const lastStep = lastCopiedStep(tree, turn);
  const nodes = nodesOf(turn);
  const marks = marksIn(tree, [turn.first]).filter(({ isBefore }) => isBefore);
  const status = head.type === 'reply' && head.isTooLong ? 'too-long' : facts.status;
  return {
    ...facts,
    id: turn.id,
    prompt: preview,
    model: answererOf(tree, turn, facts.model),
    status: lastStep ? undefined : status,
    fromStep: stepBefore(turn),
    lastStep,
    tools: tools.length,
    isAttempt: attemptOf(turn) && true,
    isSideQuestion: isSideQuestion(turn) || undefined,
    check: check && verdictOf(check),
    files: pathsChangedIn(tree, nodes).length,
    marks: marks.length > 0 ? marks : undefined,
    ...gitFactsOf(tree, nodes),
  };
}

export function cutAt(tree: SessionTree, node: Node): Cut | undefined {
  if (!isCutAt(node)) return undefined;
  const { turn } = node;
  const { model, usage, duration, time } = summariseUpTo(node);
  const [step, steps] = [stepsUpTo(node), stepsUpTo(turn.last)];
  return { step, steps, model: answererOf(tree, turn, model), usage, duration, time };
}

export const rowOf = (turn: Turn, parent: number): Row => [
  turn.id,
  parent,
  transferOf(turn)?.kind ?? turn.kind,
  turn.prompt ? turn.number : 0,
  partsIn(turn),
];

/** Remembers what a view has been told of a tree, so that it is told only what is new. */
export class Projection {
  /** How many of the tree's turns it has been told, and the last of them. */
  private told = 0;
  private lastTold: Turn | undefined;
  private logLength: number;

  constructor(private readonly tree: SessionTree) {
    this.logLength = tree.size;
  }

  /** False for a tree read afresh, and when a summary that was sent turned out to lie inside a turn. */
  canFollow(tree: SessionTree): boolean {
    return tree === this.tree && tree.turns[this.told - 1] === this.lastTold;
  }

  /** The view gets the text of `liveReplies` as it streams, so their checkpoints are no news. */
  next(liveReplies: string[] = []): Omit<Delta, 'session'> {
    const { tree, told } = this;
    const { turns } = tree;
    const changed = new Set<Turn>();
    for (const head of tree.since(this.logLength)) {
      if (!isKnown(head) || (head.type === 'checkpoint' && liveReplies.includes(head.replyId))) continue;
      const turn = tree.turn(subjectOf(head));
      if (turn) changed.add(turn);
    }
    for (const turn of branchesInside(changed, turns)) changed.add(turn);
    this.logLength = tree.size;
    const grown = [...changed]
      .filter((turn) => indexOf(turns, turn) < told)
      .map((turn): Delta['grown'][number] => [turn.id, partsIn(turn)]);
    const drawnFirst = told === 0 ? nearest(tree.leaf?.turn) : [...changed].slice(-CARDS_UNASKED);

    const rows = turns.slice(told).map((turn, index) => {
      const before = told + index - 1;
      const row = rowOf(turn, turn.parent === turns[before] ? before : indexOf(turns, turn.parent));
      if (turns.length <= MOST_DATED && startsDay(turn)) row[5] = turn.first.head.time;
      return row;
    });
    [this.told, this.lastTold] = [turns.length, turns.at(-1)];
    return { rows, grown, cards: drawnFirst.map((turn) => cardOf(tree, turn)) };
  }
}

const dayOf = (turn: Turn): string => new Date(turn.first.head.time).toDateString();
const startsDay = (turn: Turn): boolean => turn.parent !== undefined && dayOf(turn) !== dayOf(turn.parent);

/** Turns lie in the order of their first entries, but for a few that were streamed or revised. */
function indexOf(turns: Turn[], turn: Turn | undefined): number {
  if (!turn) return -1;
  let [low, high] = [0, turns.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((turns[middle]?.first.seq ?? 0) < turn.first.seq) low = middle + 1;
    else high = middle;
  }
  return turns[low] === turn ? low : turns.lastIndexOf(turn);
}

/** An answer may go on after a prompt was sent, which from then on starts at a step. */
function branchesInside(grown: Set<Turn>, turns: Turn[]): Turn[] {
  const partings = new Set<Node | undefined>(
    [...grown].flatMap((turn) =>
      nodesOf(turn).filter((node) => node.children > 1 && node.turn === turn && node !== turn.last),
    ),
  );
  return partings.size > 0 ? turns.filter((turn) => partings.has((turn.prompt ?? turn.first).parent)) : [];
}

/** The entry whose turn looks different for this one. */
function subjectOf(head: Head): string {
  if (head.type === 'checkpoint') return head.replyId;
  if (head.type === 'revision') return head.head.id;
  if (head.type === 'bisect') return head.targetId ?? head.parentId ?? head.id;
  return 'targetId' in head && head.type !== 'label' ? head.targetId : head.id;
}

function nearest(leaf: Turn | undefined): Turn[] {
  const turns: Turn[] = [];
  for (const turn of lineage(leaf)) if (turns.push(turn) === CARDS_UNASKED) break;
  return turns;
}
