// What every session is at: from this store's runs, from the hook, and from the ends of agents' files.
import type { FoundSession } from '../../formats/finder';
import type { KnownSession } from '../../ingest/found/every-session';
import type { Home } from '../../store/home';
import { keyFor } from '../../store/json-folder';
import { isAlive } from '../../store/process';
import { CUT_OFF, type StateNote, STATES, statesIn } from '../../store/states';
import { DAY_MS } from '../../tree/durations';

/** An agent in a terminal may be killed without a word, so what was last heard of it holds only so long. */
const BELIEVED_MS = {
  byFileAlone: 60_000,
  running: 10 * 60_000,
  waiting: 60 * 60_000,
  ended: DAY_MS,
};
/** An agent may write the last of its transcript just after it has called the hook. */
const LAG_MS = 2000;

const IDLE: StateNote = { state: 'idle', time: 0 };

/** Only those that are not idle are in it. */
export async function statesOf(home: Home, sessions: KnownSession[]): Promise<Map<string, StateNote>> {
  const states = statesIn(home);
  const keys = new Set(await states.keys());
  const read = async (key: string): Promise<StateNote | undefined> =>
    keys.has(key) ? states.read(key) : undefined;
  const found = new Map<string, StateNote>();
  for (const session of sessions) {
    const files = filesOf(session).filter(({ updatedAt }) => Date.now() - updatedAt < BELIEVED_MS.ended);
    const own = ofRuns(session, await read(session.id));
    const notes = [own];
    // A program that Coppice runs writes its file too.
    for (const file of files.filter((it) => !isAtWork(own) && it.updatedAt > own.time))
      notes.push(ofTerminal(file, await read(keyFor(file.id)), session.handBacks.includes(file)));
    const newest = notes.filter(({ state }) => state !== 'idle').sort((a, b) => b.time - a.time)[0];
    if (newest) found.set(session.id, newest);
  }
  return found;
}

const filesOf = ({ source, handBacks }: KnownSession): FoundSession[] => [source ?? [], handBacks].flat();

const isAtWork = ({ state }: StateNote): boolean => state === 'running' || state === 'waiting';

function ofRuns({ stored }: KnownSession, note = IDLE): StateNote {
  const { runningTurnId, copyTurnIds } = stored?.holder ?? {};
  const isStarting = stored?.holder !== undefined && Date.now() - note.time < LAG_MS;
  return !isAtWork(note) || runningTurnId || copyTurnIds || isStarting
    ? note
    : { ...note, state: 'failed', detail: CUT_OFF };
}

function ofTerminal(
  { updatedAt, isMidTurn }: FoundSession,
  note: StateNote | undefined,
  isHandBack: boolean,
): StateNote {
  const [age, running] = [
    Date.now() - Math.max(updatedAt, note?.time ?? 0),
    { state: 'running', time: updatedAt } as const,
  ];
  // The file of a run that was stopped here ends in mid-turn as well.
  if (!note) return isMidTurn && !isHandBack && age < BELIEVED_MS.byFileAlone ? running : IDLE;
  if (!isAtWork(note)) return note;
  if (note.pid && !isAlive(note.pid)) return IDLE;
  if (updatedAt < note.time + LAG_MS)
    return age < BELIEVED_MS[note.state === 'waiting' ? 'waiting' : 'running'] ? note : IDLE;
  return isMidTurn && age < BELIEVED_MS.running ? running : IDLE;
}

export const needsUser = ({ state, isSeen }: StateNote): boolean =>
  state !== 'running' && state !== 'idle' && !isSeen;

/** Those that need the user first, then those that run. */
export const urgencyOf = (note: StateNote | undefined): number =>
  STATES.indexOf(note && !note.isSeen ? note.state : 'idle');

/** A reply that is unread becomes read. A failure stays one, and asks for no more attention. */
export async function markSeen(
  home: Home,
  session: KnownSession,
  { state, time, detail }: StateNote,
): Promise<void> {
  const states = statesIn(home);
  for (const key of [session.id, ...filesOf(session).map(({ id }) => keyFor(id))]) {
    if ((await states.read(key))?.time !== time) continue;
    await states.write(
      key,
      state === 'failed' ? { state, time, detail, isSeen: true } : { state: 'idle', time },
    );
  }
}

/** Who last answered there, and on which git branch. */
export const latestFactsOf = ({
  stored,
  source,
  agent,
}: KnownSession): { agent?: string; branch?: string } => ({
  agent: stored?.lastAgent ?? agent,
  branch: stored?.branch ?? source?.branch,
});
