// What the hook leaves for Coppice to find. It writes no journal, so it works while a window holds the session.
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { lastSeenIn } from '../capture/recorder';
import { keyFor, Shelf, sighting, sightings } from '../capture/shelf';
import { differs, type SeenChange } from '../capture/snapshot';

const KEPT_DAYS = { starts: 7, folders: 30, turns: 90 };

/** The turn that an agent's session is in, and how its folder stood before. */
const start = z.object({
  turnId: z.optional(z.string()),
  /** Of the turn's record. */
  key: z.string(),
  root: z.string(),
  since: z.number(),
  heads: z.array(z.tuple([z.string(), z.nullable(z.string())])),
  files: sightings,
  ignored: z.array(z.string()),
});

/** What changed since the step before: by the end of a command, or with no `callId`, of the turn. */
const step = z.object({
  callId: z.optional(z.string()),
  time: z.number(),
  isShared: z.boolean(),
  changes: z.array(z.object({ path: z.string(), before: sighting, after: sighting })),
});
const turn = z.object({ root: z.string(), steps: z.array(step) });

export type Start = z.infer<typeof start>;
export type Step = z.infer<typeof step>;
export type TurnRecord = z.infer<typeof turn>;

export const startsIn = (home: Home): Shelf<Start> => new Shelf(home, 'starts', start);
export const turnsIn = (home: Home): Shelf<TurnRecord> => new Shelf(home, 'turns', turn);

/** A record's key says whose it is, so that only the wanted ones are read. The first three parts are hashed. */
export interface TurnKey {
  session: string;
  turn: string;
  prompt: string;
  since: number;
}

export function turnKey(
  sessionId: string,
  turnId: string | undefined,
  prompt: string,
  since: number,
): string {
  return [...[sessionId, turnId ?? '', prompt.trim()].map(keyFor), since].join('.');
}

export function partsOf(key: string): TurnKey {
  const [session = '', turn = '', prompt = '', since] = key.split('.');
  return { session, turn, prompt, since: Number(since) };
}

/** Changes made one after the other, as one. */
export function composed(changes: SeenChange[]): SeenChange[] {
  const byPath = new Map<string, SeenChange>();
  for (const change of changes)
    byPath.set(change.path, { ...(byPath.get(change.path) ?? change), after: change.after });
  return [...byPath.values()].filter(differs);
}

export async function forgetOldRecords(home: Home): Promise<void> {
  await startsIn(home).removeOlderThan(KEPT_DAYS.starts);
  await lastSeenIn(home).removeOlderThan(KEPT_DAYS.folders);
  await turnsIn(home).removeOlderThan(KEPT_DAYS.turns);
}
