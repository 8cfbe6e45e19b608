// What the hook leaves for Coppice to find. It writes no journal, so it works while a window holds the session.
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { JsonFolder, keyFor } from '../../store/json-folder';
import { statesIn } from '../../store/states';
import { FolderActivity } from '../snapshot/activity';
import { folderCachesIn } from '../snapshot/cache';
import { storedChange, storedListing } from '../snapshot/stored';
import { noticesIn } from './notices';

const KEPT_DAYS = { latest: 7, states: 30, folders: 30, turns: 90 };

/** The turn that an agent's session is in, and its last snapshot, whole. */
const latest = z.object({
  turnId: z.optional(z.string()),
  /** Of the turn's record. */
  key: z.string(),
  root: z.string(),
  turnBegan: z.number(),
  /** When the last record was made whose first listing is whole. */
  chainBegan: z.number(),
  time: z.number(),
  listing: storedListing,
});

const changes = z.array(storedChange);

/** A snapshot, and what changed since the one before. `changes` are those that nobody else is known to have made. */
const step = z.object({
  moment: z.enum(['start', 'step', 'end']),
  callId: z.optional(z.string()),
  time: z.number(),
  /** The turn failed or was interrupted, so its transcript has no closing reply. */
  isCutShort: z.optional(z.boolean()),
  hadCompany: z.optional(z.boolean()),
  listing: z.optional(storedListing),
  changes,
  user: changes,
  others: changes,
  commits: z.array(z.object({ id: z.string(), subject: z.string() })),
  renames: z.array(z.tuple([z.string(), z.string()])),
  git: z.optional(z.object({ summary: z.string(), files: z.number() })),
});
/** `previous` is the key of the record whose last snapshot its first listing differs from. */
const turn = z.object({ root: z.string(), previous: z.optional(z.string()), steps: z.array(step) });

export type Latest = z.infer<typeof latest>;
export type Step = z.infer<typeof step>;
export type TurnRecord = z.infer<typeof turn>;

export const latestIn = (home: Home): JsonFolder<Latest> => new JsonFolder(home, 'starts', latest);
export const turnsIn = (home: Home): JsonFolder<TurnRecord> => new JsonFolder(home, 'turns', turn);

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

/** `spared` gives the sessions whose turns' records stay, as keys have them. */
export async function forgetOldRecords(home: Home, spared: () => Promise<Set<string>>): Promise<void> {
  await latestIn(home).removeOlderThan(KEPT_DAYS.latest);
  for (const folder of [statesIn(home), noticesIn(home)]) await folder.removeOlderThan(KEPT_DAYS.states);
  await folderCachesIn(home).removeOlderThan(KEPT_DAYS.folders);
  let sessions: Set<string> | undefined;
  const isSpared = async (name: string): Promise<boolean> =>
    (sessions ??= await spared()).has(partsOf(name).session);
  await turnsIn(home).removeOlderThan(KEPT_DAYS.turns, isSpared);
  await new FolderActivity(home).forgetOld();
}
