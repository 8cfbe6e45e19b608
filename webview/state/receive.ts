import type { Delta } from '../../src/api/page/protocol';
import type { SessionState } from '../../src/api/page/views';
import { START_ID } from '../core/fold';
import { withPieces } from '../core/live';
import { styleThatSuits } from '../core/rows';
import type { Notification } from './host';
import { goToLeaf, recentTurns, showTurn } from './navigation';
import { addAttachment, focusPrompt, leaveEditUnlessIn, offerDraft, usePrompt } from './prompt';
import { lastSaved, restored, snapshot } from './saved';
import { showFound } from './search';
import { blank, complain, getState, redraw, type SessionView, setState, type State } from './store';

/** More new turns than this at once are history that was loaded, and may fold. */
const MOST_SEEN_ARRIVING = 20;

/** What came during a glimpse, and may name turns that it lacks. */
const held: Notification[] = [];

export function receive(notification: Notification): void {
  const isAboutTurns = ['reveal', 'select', 'pane', 'notice'].includes(notification.type);
  if (getState().isGlimpse && isAboutTurns) return void held.push(notification);
  apply(notification);
  if (getState().isConnected) leaveEditUnlessIn(getState().session?.id);
  if (!getState().isGlimpse) held.splice(0).forEach(apply);
}

function apply(notification: Notification): void {
  switch (notification.type) {
    case 'empty':
      return setState({ ...blank(), isConnected: true });
    case 'glimpse':
    case 'open':
      return open(notification, notification.type === 'glimpse');
    case 'update':
      return update(notification);
    case 'live': {
      const { turnId, replyId, pieces } = notification;
      const { live } = getState();
      return setState({
        live: new Map(live).set(turnId, withPieces(live.get(turnId) ?? [], replyId, pieces)),
      });
    }
    case 'setup':
      return setState({ setup: notification.setup });
    case 'unsent':
      return usePrompt.setState({ unsent: notification.unsent });
    case 'offer-draft':
      return offerDraft(notification.draft);
    case 'attach':
      return addAttachment(notification.attachment);
    case 'reveal':
      if (notification.takesFocus) focusPrompt();
      if (notification.found) return void showFound(notification.found).catch(complain);
      return goToLeaf();
    case 'select':
      return showTurn(notification.turnId);
    case 'pane':
      if (notification.pane.type === 'race')
        setState({ aim: { type: 'reveal', id: notification.pane.turnId } });
      return setState({ pane: notification.pane });
    case 'notice':
      return setState({ notice: notification.notice });
  }
}

function open(delta: Delta, isGlimpse: boolean): void {
  const before = getState();
  const view = blank();
  const { outline } = view;
  absorb(view, delta);
  // The same session comes afresh when it was imported or repaired.
  const isSame = before.session?.id === delta.session.id && !before.isGlimpse && !isGlimpse;
  const saved = isSame ? snapshot(before) : !isGlimpse && lastSaved(delta.session);
  const id = delta.session.leafId ?? START_ID;
  redraw({
    ...view,
    isConnected: true,
    isGlimpse,
    session: delta.session,
    labels: new Map(delta.session.labels),
    spine: [...outline.path],
    opened: recentTurns(outline),
    suitedStyle: styleThatSuits(outline),
    ...(saved && restored(saved, outline)),
    aim: isSame ? { type: 'follow', id } : saved ? null : { type: 'frame', id },
  });
}

function update(delta: Delta): void {
  const before = getState();
  const { session, rows } = delta;
  const { outline, viewed } = before;
  const formerLeaf = outline.leaf;
  const change: Partial<State> = { session, live: absorb(before, delta) };

  // A notice, and what it offers, hold only where it was given.
  const isJustDeleted = session.access.type === 'deleted' && differ(before.session, session, 'access');
  if (isJustDeleted || differ(before.session, session, 'leafEntryId')) change.notice = null;
  // A reply that was checkpointed ends without moving the leaf.
  const haveRunsEnded = session.runs.length === 0 && differ(before.session, session, 'runs');
  if (haveRunsEnded && before.notice?.offers.some(({ command }) => command.type === 'stop'))
    change.notice = null;
  const leafId = session.leafId ?? START_ID;
  const hasMoved = outline.leaf !== formerLeaf;
  if (hasMoved) change.aim = { type: rows.length > 0 ? 'follow' : 'reveal', id: leafId };
  // A path that grows stays straight, also past a side question that came first.
  const end = before.spine.at(-1);
  if (hasMoved && rows.length > 0 && (!end || outline.isOnPath(end))) change.spine = [...outline.path];
  // Turns that arrive from elsewhere do not take the user away from what they are reading.
  const isOwnMove = hasMoved && (rows.length === 0 || session.runs.some((run) => !run.isInCopy));
  if (isOwnMove) Object.assign(change, { viewed: null, selectedId: null, scroll: {} });
  else if (viewed && outline.isOnPath(viewed)) change.viewed = null;
  // Keeping an attempt is a move, and ends the choosing.
  if (isOwnMove && before.pane?.type === 'race') change.pane = null;
  // A side question lies over the conversation, where an approval is answered.
  if (before.pane?.type === 'aside' && asksAnew(before.session, session)) change.pane = null;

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
    differ(before.session, session, 'forkLinks') ||
    seen.some((id) => !before.layout.byId.has(id)) ||
    (hasMoved && before.filter === 'path');
  (isReshaped ? redraw : setState)(change);
}

/** Returns the live replies, with those marked that their turn now holds. */
function absorb({ outline, cards, live }: SessionView, delta: Delta): SessionView['live'] {
  const replies = new Map(live);
  outline.add(delta.rows);
  outline.moveLeaf(delta.session.leafId);
  for (const [id, parts] of delta.grown) {
    const turn = outline.get(id);
    if (!turn) continue;
    const heldFrom = ++turn.revision;
    turn.parts = parts;
    cards.delete(id);
    const ended = live.get(id)?.map((reply) => ({ heldFrom, ...reply }));
    if (ended) replies.set(id, ended);
  }
  for (const card of delta.cards) cards.set(card.id, card);
  return replies;
}

function asksAnew(before: SessionState | null, after: SessionState): boolean {
  const idsIn = (state: SessionState | null): string[] =>
    state?.runs.flatMap(({ isInCopy, approvals }) => (isInCopy ? [] : approvals.map(({ id }) => id))) ?? [];
  return idsIn(after).some((id) => !idsIn(before).includes(id));
}

function differ(before: SessionState | null, after: SessionState, key: keyof SessionState): boolean {
  return JSON.stringify(before?.[key]) !== JSON.stringify(after[key]);
}
