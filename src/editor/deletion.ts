import type { Offer } from '../api/wording/result';
import type { Subscription } from '../sessions/change-emitter';
import { previewOf } from '../tree/text';
import type { Outcome } from './window/place';
import type { Window } from './window/window';

/** Tells, once each time, that another window has deleted the session that this one is in. */
export function whenDeleted(window: Window, tell: (outcome: Outcome) => unknown): Subscription {
  let wasDeleted = false;
  return window.changes.subscribe(() => {
    const { session } = window.current;
    const isNews = !wasDeleted;
    wasDeleted = session?.access.type === 'deleted';
    if (!session || !wasDeleted || !isNews) return;
    const offers: Offer[] = [
      { title: 'Restore', command: { type: 'undelete', sessionId: session.id }, isLasting: true },
      { title: 'Fork', command: { type: 'fork', turn: '' }, isLasting: true },
    ];
    const message = `“${previewOf(session.tree.title, 60)}” was deleted in another window. It is in the trash.`;
    tell(window.atCurrent({ type: 'failed', message, offers }));
  });
}
