// What every way of taking a file into a stored session shares.
import { open } from 'node:fs/promises';
import { formatOf } from '../../formats/formats';
import type { Session } from '../../sessions/session';
import type { Home } from '../../store/home';
import { encodeAll } from '../../store/line-codec';
import { isPacked } from '../../store/packed';
import { READERS_EDITION } from './edition';
import type { ForeignIncoming, Incoming } from './incoming';
import { changesFromAgent, changesFromCopy, changesFromKept } from './merge';
import { noteSource } from './source-notes';

const waiting = new Map<string, Promise<unknown>>();

/** Two readings of one file would each find the same entries new. */
export function inTurnFor<T>(path: string, work: () => Promise<T>): Promise<T> {
  const result = (waiting.get(path) ?? Promise.resolve()).then(work);
  const done: Promise<unknown> = result
    .catch(() => undefined)
    .then(() => waiting.get(path) === done && waiting.delete(path));
  waiting.set(path, done);
  return result;
}

/** Nothing is written until all has been read and found sound. */
export async function appendNews(session: Session, incoming: Incoming): Promise<void> {
  const changes = !('retractions' in incoming)
    ? changesFromCopy(session.tree, incoming.entries)
    : (await isKeptCopy(incoming))
      ? changesFromKept(session.source, incoming)
      : changesFromAgent(session.source, incoming);
  const additions: Buffer[] = [];
  for await (const lines of encodeAll(changes)) additions.push(lines);
  for (const lines of additions) await session.appendLines(lines);
}

async function isKeptCopy({ header }: ForeignIncoming): Promise<boolean> {
  const file = await open(header.importedFrom?.path ?? '').catch(() => undefined);
  try {
    return file !== undefined && isPacked(file);
  } finally {
    await file?.close();
  }
}

/** `stamp` is the file's from before it was read. */
export async function noteReading(
  home: Home,
  session: Session,
  incoming: ForeignIncoming,
  { path, stamp }: { path: string; stamp: string | undefined },
): Promise<void> {
  if (formatOf(incoming.source)?.readsAccounts) return;
  const isHandBack = incoming.header.id !== session.id;
  // A file that a run is still writing was passed over.
  if (stamp === undefined || session.runs.size > 0) return noteSource(home, session.id, { path, isHandBack });
  const bookmark = await incoming.bookmark().catch(() => undefined);
  const reading = { edition: READERS_EDITION, stamp, warnings: incoming.warnings(), bookmark } as const;
  await noteSource(home, session.id, { path, isHandBack, reading });
}
