import type { Delta, SessionState } from '../../src/views/graph/protocol';
import { START_ID } from '../core/fold';
import type { Notification } from './host';
import { goToLeaf, recentTurns, showTurn } from './navigation';
import { lastSaved, restored, snapshot } from './saved';
import { blank, getState, redraw, setState, type State } from './store';

/** More new turns than this at once are history that was loaded, and may fold. */
const MOST_SEEN_ARRIVING = 20;

export function receive(notification: Notification): void {
  switch (notification.type) {
    case 'empty':
      return setState({ ...blank(), isConnected: true });
    case 'open':
      return open(notification);
    case 'update':
      return update(notification);
    case 'live':
      return setState({ liveText: notification.text });
    case 'reveal':
      if (!notification.found) return goToLeaf();
      setState({ query: notification.found.query });
      return showTurn(notification.found.turnId);
    case 'outcome':
      return setState({ outcome: notification.outcome });
  }
}

function open(delta: Delta): void {
  const before = getState();
  const state = blank();
  const { outline } = state;
  absorb(state, delta);
  // The same session comes afresh when it was imported or repaired.
  const isSame = before.session?.id === delta.session.id;
  const saved = isSame ? snapshot(before) : lastSaved(delta.session);
  const id = delta.session.leafId ?? START_ID;
  redraw({
    ...state,
    isConnected: true,
    session: delta.session,
    labels: new Map(delta.session.labels),
    spine: [...outline.path],
    opened: recentTurns(outline),
    ...(saved && restored(saved, outline)),
    aim: isSame ? { type: 'follow', id } : saved ? null : { type: 'frame', id },
  });
}

function update(delta: Delta): void {
  const before = getState();
  const { session, rows } = delta;
  const formerLeaf = before.outline.leaf;
  absorb(before, delta);

  const change: Partial<State> = { session };
  if (!session.liveId) change.liveText = '';
  // An outcome, and what it offers, hold only where it happened.
  if (differ(before.session, session, 'leafEntryId') || differ(before.session, session, 'liveId'))
    change.outcome = null;
  const leafId = session.leafId ?? START_ID;
  const hasMoved = before.outline.leaf !== formerLeaf;
  if (hasMoved) change.aim = { type: rows.length > 0 ? 'follow' : 'reveal', id: leafId };
  const isArming = session.armed && session.armed.turnId !== before.session?.armed?.turnId;
  const targetId = isArming ? (session.armed?.turnId ?? START_ID) : undefined;
  if (targetId) change.aim = { type: 'reveal', id: targetId };

  // What the user has seen stays unfolded, so that the tree does not shift as it grows.
  const seen = rows.slice(-MOST_SEEN_ARRIVING).map(([id]) => id);
  if (hasMoved) seen.push(leafId);
  if (targetId) seen.push(targetId);
  if (seen.length > 0) change.opened = new Set([...before.opened, ...seen]);

  const isRelabelled = differ(before.session, session, 'labels');
  if (isRelabelled) change.labels = new Map(session.labels);
  const isReshaped =
    isRelabelled ||
    differ(before.session, session, 'doors') ||
    seen.some((id) => !before.layout.byId.has(id)) ||
    (hasMoved && before.filter === 'path');
  (isReshaped ? redraw : setState)(change);
}

function absorb({ outline, cards }: State, delta: Delta): void {
  outline.add(delta.rows);
  outline.moveLeaf(delta.session.leafId);
  for (const id of delta.stale) cards.delete(id);
  for (const card of delta.cards) cards.set(card.id, card);
}

function differ(before: SessionState | null, after: SessionState, key: keyof SessionState): boolean {
  return JSON.stringify(before?.[key]) !== JSON.stringify(after[key]);
}
