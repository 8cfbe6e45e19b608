// What each session was last heard to be doing. Runs write it under the session's id, and the hook under its own key.
import * as z from 'zod/mini';
import type { Home } from './home';
import { JsonFolder } from './json-folder';

/** In the order in which they need the user. */
export const STATES = ['waiting', 'failed', 'unread', 'running', 'idle'] as const;
export type ActivityState = (typeof STATES)[number];

export const CUT_OFF = 'Its process ended before the reply did.';

const note = z.object({
  state: z.enum(STATES),
  time: z.number(),
  /** What it waits for, or why it failed. */
  detail: z.optional(z.string()),
  /** Of an agent in a terminal, where it tells. */
  pid: z.optional(z.number()),
  /** The user has seen the failure. */
  isSeen: z.optional(z.boolean()),
});
export type StateNote = z.infer<typeof note>;

export const statesIn = (home: Home): JsonFolder<StateNote> => new JsonFolder(home, 'states', note);
