import * as z from 'zod';
import type { Result } from '../../api/wording/result';
import type { Target } from '../../engine/engine';

/** A spot in a session. With no entry it is the session's start, and with no session it is a new one's. */
export const place = z.object({ sessionId: z.string().nullable(), entryId: z.string().nullable() });
export type Place = z.infer<typeof place>;

export const NOWHERE: Place = { sessionId: null, entryId: null };

export const samePlace = (one: Place, other: Place): boolean =>
  one.sessionId === other.sessionId && one.entryId === other.entryId;

/** Where a command acts when that is not Current. */
export interface ChatTarget extends Pick<Target, 'sessionId' | 'entryId'> {
  /** Prompts that were sent from there, whose turns lead on. */
  thenAsked?: string[];
}

/** What came of a command, and where it leaves its sender. */
export type Outcome = Result & { from: Place; place: Place; isAtLeaf: boolean };
