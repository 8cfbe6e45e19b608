import type { ForkLink } from '../../src/api/page/views';
import type { Lens } from './filters';
import type { OutlineTurn } from './outline';

export const START_ID = ':start';

export type Content =
  | { type: 'start' }
  | { type: 'turn'; turn: OutlineTurn }
  | { type: 'fold'; turns: OutlineTurn[] }
  | { type: 'forkLink'; forkLink: ForkLink };

/** Something drawn. The layout fills in where. */
export interface Piece<Held extends Content = Content> {
  readonly id: string;
  readonly content: Held;
  readonly parent: Piece | null;
  readonly children: Piece[];
  x: number;
  y: number;
  height: number;
}

/** The tree of what is drawn, from its start: long unbranched runs of turns become one fold each. */
export function fold(lens: Lens, forkLinks: readonly ForkLink[]): Piece {
  const linksAt = new Map<string | null, ForkLink[]>();
  for (const forkLink of forkLinks)
    linksAt.set(forkLink.turnId, [...(linksAt.get(forkLink.turnId) ?? []), forkLink]);
  const start = attach(null, START_ID, { type: 'start' });
  const pending: [Piece, OutlineTurn | null][] = [[start, null]];

  for (const [piece, turn] of pending) {
    for (let next of lens.childrenOf(turn)) {
      const run: OutlineTurn[] = [];
      for (let only; !lens.standsOut(next) && !linksAt.has(next.id); next = only) {
        const children = lens.childrenOf(next);
        only = children[0];
        if (!only || children.length > 1) break;
        run.push(next);
      }
      pending.push([attachTurn(attachRun(piece, run, lens.shortestFold(next)), next), next]);
    }
    for (const forkLink of linksAt.get(turn?.id ?? null) ?? []) {
      attach(piece, `:forkLink:${forkLink.sessionId}`, { type: 'forkLink', forkLink });
    }
  }
  return start;
}

function attachRun(parent: Piece, turns: OutlineTurn[], shortestFold: number): Piece {
  if (turns.length < shortestFold) return turns.reduce(attachTurn, parent);
  return attach(parent, `:fold:${turns[0]?.id}`, { type: 'fold', turns });
}

function attachTurn(parent: Piece, turn: OutlineTurn): Piece {
  return attach(parent, turn.id, { type: 'turn', turn });
}

function attach(parent: Piece | null, id: string, content: Content): Piece {
  const piece = { id, content, parent, children: [], x: 0, y: 0, height: 0 };
  parent?.children.push(piece);
  return piece;
}

const OPENS_WHOLE = 100;
const MOST_MILESTONES = 30;

/** What a click on a fold opens: all of it, or of a long one every 10th, 100th or 1,000th turn. */
export function turnsToOpen(turns: readonly OutlineTurn[]): readonly OutlineTurn[] {
  if (turns.length <= OPENS_WHOLE) return turns;
  const step = 10 ** Math.ceil(Math.log10(turns.length / MOST_MILESTONES));
  const milestones = turns.filter(({ number }) => number > 0 && number % step === 0);
  return milestones.length > 0 ? milestones : turns;
}

/** The turn that a piece ends with. It is on the path exactly when the whole piece is. */
export function lastTurnOf({ content }: Piece): OutlineTurn | undefined {
  if (content.type === 'turn') return content.turn;
  return content.type === 'fold' ? content.turns.at(-1) : undefined;
}
