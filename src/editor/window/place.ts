import * as z from 'zod';

/** A spot in a session. With no entry it is the session's start, and with no session it is a new one's. */
export const place = z.object({ sessionId: z.string().nullable(), entryId: z.string().nullable() });
export type Place = z.infer<typeof place>;

export const NOWHERE: Place = { sessionId: null, entryId: null };

export const samePlace = (one: Place, other: Place): boolean =>
  one.sessionId === other.sessionId && one.entryId === other.entryId;

/** Where a command acts when that is not Current. */
export interface Whereabouts {
  sessionId: string | null;
  /** The session's own leaf when left out. */
  entryId?: string | null;
  /** Prompts that were sent from there, whose turns lead on. */
  thenAsked?: string[];
}
