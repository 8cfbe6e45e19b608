// Reading other agents' files without importing them.
import type { SessionStore } from '../../sessions/session-store';
import { UnsavedSession } from '../../sessions/unsaved';
import { MemoryBlobs, StoredBlobs } from '../../store/blobs';
import { contentSizeOf } from '../../store/packed';
import type { Entry } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import type { Header } from '../../tree/header';
import { previewOf } from '../../tree/text';
import type { Bookmark } from './bookmark';
import { importFile } from './import';
import { type ForeignIncoming, isOwnFormat, readForeign, type ReadOptions } from './incoming';
import { changesFromAgent } from './merge';
import { readTail } from './tail';

/** Native records are most of a file's size. Past this they are not held, and files are known only by name. */
const MOST_BYTES_HELD_WHOLE = 32 * 1024 * 1024;

/** Another agent's session, read into memory. Its first write imports it. */
export class FollowedSession extends UnsavedSession {
  private bookmark: Bookmark | undefined;

  private constructor(
    store: SessionStore,
    header: Header,
    private readonly path: string,
    blobs: MemoryBlobs,
    bytes: number,
  ) {
    super(header, blobs, () => importFile(store, path, { only: header.id }));
    this.lacksNative = bytes > MOST_BYTES_HELD_WHOLE;
  }

  static async read(
    store: SessionStore,
    path: string,
    id: string,
    { isWhole, ...options }: ReadOptions & { isWhole?: boolean },
  ): Promise<FollowedSession> {
    const blobs = new MemoryBlobs(new StoredBlobs(store.home));
    for await (const incoming of readForeign(path, blobs, { ...options, only: id }))
      if (incoming.header.id === id)
        return await new FollowedSession(
          store,
          incoming.header,
          path,
          blobs,
          isWhole ? 0 : await contentSizeOf(path),
        ).take(incoming);
    throw new CoppiceError(`${path} no longer holds that session.`);
  }

  /** Takes in what its file has gained. */
  async catchUp(): Promise<unknown> {
    const { path, blobs, id } = this;
    const tail = await readTail(path, this.bookmark, blobs, {});
    for await (const incoming of tail ? [tail] : readForeign(path, blobs, { only: id }))
      if (incoming.header.id === id) return await this.take(incoming);
    throw new CoppiceError(`${path} no longer holds that session.`);
  }

  private async take(incoming: ForeignIncoming): Promise<this> {
    const entries = this.lacksNative ? withoutNative(incoming.entries) : incoming.entries;
    const changes: Entry[] = [];
    for await (const entry of changesFromAgent(this, { ...incoming, entries })) changes.push(entry);
    this.addAll(changes);
    this.bookmark = await incoming.bookmark();
    this.warnings = incoming.warnings();
    return this;
  }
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
