import type { Door } from '../../src/api/page/protocol';
import type { Lens } from './filters';
import type { Turn } from './outline';

export const START_ID = ':start';

export type Content =
  | { type: 'start' }
  | { type: 'turn'; turn: Turn }
  | { type: 'fold'; turns: Turn[] }
  | { type: 'door'; door: Door };

/** Something drawn. The layout fills in where. */
export interface Piece<Held extends Content = Content> {
  readonly id: string;
  readonly content: Held;
  readonly parent: Piece | null;
  readonly children: Piece[];
  x: number;
  y: number;
}

/** The tree of what is drawn, from its start: long unbranched runs of turns become one fold each. */
export function fold(lens: Lens, doors: readonly Door[]): Piece {
  const doorsAt = new Map<string | null, Door[]>();
  for (const door of doors) doorsAt.set(door.turnId, [...(doorsAt.get(door.turnId) ?? []), door]);
  const start = attach(null, START_ID, { type: 'start' });
  const pending: [Piece, Turn | null][] = [[start, null]];

  for (const [piece, turn] of pending) {
    for (let next of lens.childrenOf(turn)) {
      const run: Turn[] = [];
      for (let only; !lens.standsOut(next) && !doorsAt.has(next.id); next = only) {
        const children = lens.childrenOf(next);
        only = children[0];
        if (!only || children.length > 1) break;
        run.push(next);
      }
      pending.push([attachTurn(attachRun(piece, run, lens.shortestFold(next)), next), next]);
    }
    for (const door of doorsAt.get(turn?.id ?? null) ?? []) {
      attach(piece, `:door:${door.sessionId}`, { type: 'door', door });
    }
  }
  return start;
}

function attachRun(parent: Piece, turns: Turn[], shortestFold: number): Piece {
  if (turns.length < shortestFold) return turns.reduce(attachTurn, parent);
  return attach(parent, `:fold:${turns[0]?.id}`, { type: 'fold', turns });
}

function attachTurn(parent: Piece, turn: Turn): Piece {
  return attach(parent, turn.id, { type: 'turn', turn });
}

function attach(parent: Piece | null, id: string, content: Content): Piece {
  const piece = { id, content, parent, children: [], x: 0, y: 0 };
  parent?.children.push(piece);
  return piece;
}

const OPENS_WHOLE = 100;
const MOST_MILESTONES = 30;

/** What a click on a fold opens: all of it, or of a long one every 10th, 100th or 1,000th turn. */
export function turnsToOpen(turns: readonly Turn[]): readonly Turn[] {
  if (turns.length <= OPENS_WHOLE) return turns;
  const step = 10 ** Math.ceil(Math.log10(turns.length / MOST_MILESTONES));
  const milestones = turns.filter(({ number }) => number > 0 && number % step === 0);
  return milestones.length > 0 ? milestones : turns;
}

/** The turn that a piece ends with. It is on the path exactly when the whole piece is. */
export function lastTurnOf({ content }: Piece): Turn | undefined {
  if (content.type === 'turn') return content.turn;
  return content.type === 'fold' ? content.turns.at(-1) : undefined;
}
