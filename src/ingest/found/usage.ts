// How many turns a session has, and what they cost.
import * as z from 'zod';
import type { SessionStore } from '../../sessions/session-store';
import { type Usage, usage } from '../../tree/entries';
import { header } from '../../tree/header';
import { totalUsage, usageOf } from '../../tree/summary';
import { withKnownSession } from '../open';
import type { KnownSession } from './every-session';
import { SessionNotes } from './notes';

const spent = z.object({ turnId: z.string(), time: z.number(), usage, isCopied: z.boolean() });
const summary = z.object({
  title: z.string(),
  turns: z.number(),
  forkedFrom: header.shape.forkedFrom,
  spent: z.array(spent),
});
export type SessionSummary = z.infer<typeof summary>;

const NOTES = new SessionNotes('summary-1', summary);

export const summaryOf = (store: SessionStore, known: KnownSession): Promise<SessionSummary> =>
  NOTES.get(store.home, known, () =>
    withKnownSession(store, known, ({ tree, header: { forkedFrom, time: forkedAt } }) => ({
      title: tree.title,
      turns: tree.prompts,
      forkedFrom,
      spent: tree.turns.flatMap((turn) => {
        const usage = usageOf(turn);
        const { time } = turn.first.head;
        return usage
          ? { turnId: turn.id, time, usage, isCopied: forkedFrom !== undefined && time < forkedAt }
          : [];
      }),
    })),
  );

/** A turn that forks share counts once. */
export function usageSince(summaries: SessionSummary[], since = 0): Usage | undefined {
  const turns = summaries.flatMap(({ spent }) => spent).filter(({ time }) => time >= since);
  return totalUsage([...new Map(turns.map((it) => [`${it.turnId} ${it.time}`, it.usage])).values()]);
}

/** A fork's leaves out the turns that it was given, so that the sessions of a list add up. */
export const ownUsage = ({ spent }: SessionSummary): Usage | undefined =>
  totalUsage(spent.flatMap(({ usage, isCopied }) => (isCopied ? [] : usage)));

export const startOfToday = (): number => new Date().setHours(0, 0, 0, 0);
