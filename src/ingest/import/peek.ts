// Reading other agents' files without importing them.
import { stateOf } from '../../formats/source/file-state';
import { MemoryBlobs, StoredBlobs } from '../../store/blobs';
import type { Entry } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { previewOf } from '../../tree/text';
import { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { UnimportedSession } from '../../sessions/unimported';
import { isOwnFormat, readForeign, type ReadOptions } from './incoming';
import { changesFromAgent } from './merge';
import { readTail } from './tail';

/** Native records are most of a file's size. Past this they are not held, and files are known only by name. */
const MOST_BYTES_HELD_WHOLE = 32 * 1024 * 1024;

/** Reads one of another agent's sessions into memory, or catches an earlier reading up. Writes nothing. */
export async function previewFile(
  store: SessionStore,
  path: string,
  id: string,
  options: ReadOptions,
  earlier?: Session,
): Promise<Session> {
  const known = earlier?.source instanceof UnimportedSession ? earlier.source : undefined;
  const blobs = known?.blobs ?? new MemoryBlobs(new StoredBlobs(store.home));
  const tail = await readTail(path, known?.bookmark, blobs, options);
  for await (const incoming of tail ? [tail] : readForeign(path, blobs, { ...options, only: id })) {
    if (incoming.header.id !== id) continue;
    const preview = known ?? new UnimportedSession(incoming.header, incoming.source, blobs);
    if (!known) preview.lacksNative = (stateOf(path)?.bytes ?? 0) > MOST_BYTES_HELD_WHOLE;
    const entries = preview.lacksNative ? withoutNative(incoming.entries) : incoming.entries;
    const changes: Entry[] = [];
    for await (const entry of changesFromAgent(preview, { ...incoming, entries })) changes.push(entry);
    preview.addAll(changes);
    preview.bookmark = await incoming.bookmark();
    const session = earlier ?? new Session(store.home, store.holderName, preview);
    session.importWarnings = incoming.warnings();
    return session;
  }
  throw new CoppiceError(`${path} no longer holds that session.`);
}

async function* withoutNative(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  for await (const entry of entries) {
    delete entry.body?.source?.native;
    yield entry;
  }
}

export interface Conversation {
  id: string;
  title: string;
  turns: number;
  time: number;
}

/** The conversations of an account export, for a picker; undefined when the file is one session. */
export async function listConversations(
  path: string,
  options: ReadOptions,
): Promise<Conversation[] | undefined> {
  if (await isOwnFormat(path)) return undefined;
  const discard = { put: () => Promise.resolve(''), find: () => Promise.resolve(undefined) };
  const listed: Conversation[] = [];
  for await (const { header, entries } of readForeign(path, discard, options)) {
    const conversation = { id: header.id, title: '', turns: 0, time: header.time };
    for await (const entry of entries) {
      if (entry.type === 'prompt') conversation.turns++;
      if (entry.type === 'title') conversation.title = entry.title ?? '';
      else if (entry.type === 'prompt') conversation.title ||= previewOf(entry.preview ?? '');
    }
    listed.push(conversation);
  }
  return listed.length > 1 ? listed : undefined;
}
