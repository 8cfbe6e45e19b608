import { create } from 'zustand';
import type { Answers, Opening, Question } from '../../src/api/page/protocol';
import type { Card, Command, Fate, Hit, Notice, SessionState, Setup } from '../../src/api/page/views';
import type { Viewport } from '../core/camera';
import { type Choices, lensFor, type Style } from '../core/filters';
import { fold, lastTurnOf, type Piece } from '../core/fold';
import { type Layout, layOut } from '../core/layout';
import type { LiveReply } from '../core/live';
import { Outline, type OutlineTurn } from '../core/outline';
import { layOutRows } from '../core/rows';
import type { Pane } from '../core/view';
import { editor, request } from './host';

/** Where the camera is asked to go. `follow` is dropped when the user has moved away from the leaf. */
export type Aim =
  | { type: 'reveal' | 'frame' | 'follow'; id: string; takesFocus?: boolean }
  | { type: 'look'; x: number; y: number }
  | { type: 'fit' };

/** The outline and the cards are too large to copy, so they change in place: select values from them. */
export interface SessionView extends Choices {
  session: SessionState | null;
  outline: Outline;
  /** The outline is only the end of the path, and the whole tree is on its way. */
  isGlimpse: boolean;
  cards: Map<string, Card>;
  labels: ReadonlyMap<string, string>;
  /** What became of each turn's lines, where the session's folder is a git repository. */
  fates: ReadonlyMap<string, Fate>;
  layout: Layout;
  /** What suited the tree when it opened. It stays while turns arrive, so that the picture does not change under the user. */
  suitedStyle: Style;
  /** By turn. */
  live: ReadonlyMap<string, readonly LiveReply[]>;
  selectedId: string | null;
  /** The end of the branch that the conversation shows and a prompt continues, when that is not Current. */
  viewed: OutlineTurn | null;
  /** Where the conversation is asked to scroll. With no turn, to its end. */
  scroll: { turnId?: string; part?: number };
  pane: Pane | null;
  /** The first of two turns to compare, while the second is being chosen. */
  comparingId: string | null;
  menu: { turnId: string; x: number; y: number; opener: HTMLElement | null } | null;
  query: string;
  search: { query: string; hits: Hit[]; ids: ReadonlySet<string>; isCut: boolean } | null;
  /** The match that the conversation shows. */
  hit: Hit | null;
  notice: Notice | null;
  aim: Aim | null;
  viewport: Viewport | null;
}

/** What outlasts a change of session. */
export interface State extends SessionView {
  isConnected: boolean;
  setup: Setup | null;
  /** Of the navigator's width, or of its height when it is narrow. 0 hides the tree. */
  treeShare: number;
  /** The user's choice. Until there is one, `suitedStyle` holds. */
  style: Style | null;
}

export const USUAL_TREE_SHARE = 0.42;

type Drawn = Pick<State, 'outline' | 'labels' | 'session' | 'style' | 'suitedStyle' | keyof Choices>;

function drawn(state: Drawn): Layout {
  const { outline, labels, session, spine } = state;
  const style = state.style ?? state.suitedStyle;
  // A link is drawn from each turn that was reverted, picked or merged.
  const opened = new Set([...state.opened, ...(session?.transfers ?? []).map(([, sourceId]) => sourceId)]);
  const start = fold(lensFor(outline, labels, { ...state, opened }, style), session?.forkLinks ?? []);
  return (style === 'rows' ? layOutRows : layOut)(start, spine);
}

export function blank(): SessionView {
  const tree: Omit<Drawn, 'style'> = {
    outline: new Outline(),
    labels: new Map(),
    session: null,
    spine: [],
    filter: 'all',
    opened: new Set(),
    unfolded: false,
    suitedStyle: 'cards',
  };
  return {
    ...tree,
    layout: drawn({ ...tree, style: null }),
    isGlimpse: false,
    cards: new Map(),
    fates: new Map(),
    live: new Map(),
    selectedId: null,
    viewed: null,
    scroll: {},
    pane: null,
    comparingId: null,
    menu: null,
    query: '',
    search: null,
    hit: null,
    notice: null,
    aim: null,
    viewport: null,
  };
}

export const useNavigator = create<State>(() => ({
  ...blank(),
  isConnected: false,
  setup: null,
  treeShare: editor.getState()?.treeShare ?? USUAL_TREE_SHARE,
  style: editor.getState()?.style ?? null,
}));
export const { getState, setState } = useNavigator;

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

/** What the page shows as Current. */
export function shown(): { sessionId: string | null; turnId: string | null } {
  const { session } = getState();
  return { sessionId: session?.id ?? null, turnId: session?.leafId ?? null };
}

export function act(command: Command): void {
  editor.postMessage({ type: 'command', shown: shown(), command });
  setState({ notice: null, menu: null });
}

export function open(opening: Opening): void {
  editor.postMessage({ type: 'open', sessionId: shown().sessionId, opening });
}

export function ask<Asked extends Question>(question: Asked): Promise<Answers[Asked['type']]> {
  return request({ type: 'ask', sessionId: shown().sessionId, question });
}

export function complain(error: Error): void {
  setState({ notice: { message: error.message, failed: true, offers: [] } });
}
