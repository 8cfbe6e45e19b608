import { create } from 'zustand';
import type {
  Answers,
  Card,
  Hit,
  Intent,
  Outcome,
  Question,
  SessionState,
} from '../../src/views/graph/protocol';
import type { Viewport } from '../core/camera';
import { type Choices, lensFor } from '../core/filters';
import { fold, lastTurnOf, type Piece } from '../core/fold';
import { type Layout, layOut } from '../core/layout';
import { Outline } from '../core/outline';
import { editor, request } from './host';

export type Pane = { type: 'turn' | 'context' } | { type: 'compare'; left: string; right: string };

/** Where the camera is asked to go. `follow` is dropped when the user has moved away from the leaf. */
export type Aim =
  | { type: 'reveal' | 'frame' | 'follow'; id: string; takesFocus?: boolean }
  | { type: 'look'; x: number; y: number; zoom?: number }
  | { type: 'fit' };

/** The outline and the cards are too large to copy, so they change in place: select values from them. */
export interface State extends Choices {
  isConnected: boolean;
  session: SessionState | null;
  outline: Outline;
  cards: Map<string, Card>;
  labels: ReadonlyMap<string, string>;
  layout: Layout;
  liveText: string;
  selectedId: string | null;
  pane: Pane | null;
  /** The first of two turns to compare, while the second is being chosen. */
  comparingId: string | null;
  menu: { turnId: string; x: number; y: number } | null;
  query: string;
  search: { query: string; hits: Hit[]; ids: ReadonlySet<string>; isCut: boolean } | null;
  outcome: Outcome | null;
  aim: Aim | null;
  viewport: Viewport | null;
}

type Drawn = Pick<State, 'outline' | 'labels' | 'session' | keyof Choices>;

function drawn(state: Drawn): Layout {
  return layOut(fold(lensFor(state.outline, state.labels, state), state.session?.doors ?? []), state.spine);
}

export function blank(): State {
  const tree: Drawn = {
    outline: new Outline(),
    labels: new Map(),
    session: null,
    spine: [],
    filter: 'all',
    opened: new Set(),
    unfolded: false,
  };
  return {
    ...tree,
    layout: drawn(tree),
    isConnected: false,
    cards: new Map(),
    liveText: '',
    selectedId: null,
    pane: null,
    comparingId: null,
    menu: null,
    query: '',
    search: null,
    outcome: null,
    aim: null,
    viewport: null,
  };
}

export const useGraph = create<State>(blank);
export const { getState, setState } = useGraph;

/** Sets state that changes what is drawn, or where. */
export function redraw(change: Partial<State>): void {
  setState({ ...change, layout: drawn({ ...getState(), ...change }) });
}

export function isOnPath({ outline }: State, piece: Piece): boolean {
  const turn = lastTurnOf(piece);
  return turn ? outline.isOnPath(turn) : !piece.parent;
}

/** Whether the armed rewind would leave a piece behind. */
export function isLeaving(state: State, piece: Piece): boolean {
  const armed = state.session?.armed;
  if (!armed || !isOnPath(state, piece)) return false;
  return (lastTurnOf(piece)?.depth ?? -1) > (state.outline.get(armed.turnId)?.depth ?? -1);
}

export function act(intent: Intent): void {
  const { session } = getState();
  editor.postMessage({
    type: 'act',
    sessionId: session?.id ?? null,
    leafEntryId: session?.leafEntryId ?? null,
    intent,
  });
  setState({ outcome: null, menu: null });
}

export function ask<Asked extends Question>(question: Asked): Promise<Answers[Asked['type']]> {
  return request(getState().session?.id ?? 'none', question);
}

export function complain(error: Error): void {
  setState({ outcome: { message: error.message, failed: true, offers: [] } });
}
