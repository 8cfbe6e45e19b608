// What `opencode export` prints, in either version, and the database that it comes from.
import * as z from 'zod';
import { fieldsOf, items } from '../common/documents';
import { fits, maybe, maybeText } from '../common/schemas';
import { Thread, unread } from '../common/thread';
import type { ImportEvent, Reader } from '../reader';
import { OpencodeDatabase, type SessionRow } from './database';
import { time } from './fields';
import { Version1 } from './version-1';
import { fromVersion2 } from './version-2';

const session = z.object({
  id: z.string().startsWith('ses'),
  title: maybeText,
  directory: maybeText,
  location: maybe(z.object({ directory: maybeText })),
  time,
  revert: maybe(z.object({ messageID: z.string() })),
});

/** The name that a session has until the model gives it one. */
const UNNAMED = /^(New|Child) session - \d{4}-/;

export const opencodeReader: Reader = {
  agent: 'opencode',
  recognises: ({ document }) => fits(z.object({ info: session }), document),

  async *read(source) {
    const { info, messages } = z
      .object({ info: session, messages: items })
      .parse(await fieldsOf(source, 'info', 'messages.*'));
    const directory = info.directory ?? info.location?.directory;
    yield* readSession({ ...info, directory, time_created: info.time?.created }, messages);
  },

  readDatabase: (path, isWanted) =>
    OpencodeDatabase.using(path, function* (database) {
      for (const row of database.sessions()) {
        if (isWanted(row.id) && database.extentOf(row.id).count > 0)
          yield* readSession(row, database.messages(row.id));
      }
    }),
};

export function* readSession(
  { id, title, directory, time_created: time, revert }: Omit<SessionRow, 'time_updated'>,
  messages: Iterable<unknown>,
): Generator<ImportEvent> {
  yield { type: 'conversation', id, time, workspace: directory };
  if (title && !UNNAMED.test(title)) yield { type: 'title', title };

  const thread = new Thread();
  const version1 = new Version1(thread);
  for (const value of messages) {
    const message = version1.read(value) ?? fromVersion2(value);
    if (!message) {
      yield unread('unknown message');
      continue;
    }
    const { id, steps, ...place } = message;
    // Undone messages stay in the file until the next prompt.
    if (id === revert?.messageID) yield { type: 'leaf', id: thread.leafId };
    yield* thread.add(id, steps, place);
  }
}
