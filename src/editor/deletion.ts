import type { Offer, Outcome } from '../api/wording/notice';
import type { Subscription } from '../sessions/changes';
import type { SessionService } from './window/window';
import { previewOf } from '../tree/text';

/** Tells, once each time, that another window has deleted the session that this one is in. */
export function whenDeleted(service: SessionService, tell: (outcome: Outcome) => unknown): Subscription {
  let wasDeleted = false;
  return service.changes.subscribe(() => {
    const { session } = service.current;
    const isNews = !wasDeleted;
    wasDeleted = session?.access.type === 'deleted';
    if (!session || !wasDeleted || !isNews) return;
    const offers: Offer[] = [
      { title: 'Restore', command: { type: 'undelete', sessionId: session.id }, isLasting: true },
      { title: 'Fork', command: { type: 'fork', turn: '' }, isLasting: true },
    ];
    const message = `“${previewOf(session.tree.title, 60)}” was deleted in another window. It is in the trash.`;
    tell(service.atCurrent({ type: 'failed', message, offers }));
  });
}
