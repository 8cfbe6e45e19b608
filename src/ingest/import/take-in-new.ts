import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { isAltered } from '../../store/packed';
import { CoppiceError } from '../../tree/errors';
import { canJoin, join } from '../join/join';
import { importFile } from './import';
import type { ForeignIncoming, ReadOptions } from './incoming';
import { appendNews, inTurnFor, noteReading } from './intake';
import { sourceNoteOf, sourceStampOf } from './source-notes';
import { readTail } from './tail';

/** Takes in what is new in a file that the session grows from, reading only its end where that will do. */
export async function takeInNew(
  store: SessionStore,
  session: Session,
  path: string,
  options: ReadOptions = {},
): Promise<{ warnings: string[] }> {
  const warnings = await inTurnFor(path, async () => {
    const stamp = sourceStampOf(path);
    const reading = sourceNoteOf(store.home, session.id, path)?.reading;
    if (reading && reading.stamp === stamp) return reading.warnings;

    // It may read as other turns than those that the journal has.
    if (await isAltered(path).catch(() => false))
      throw new CoppiceError(
        `${path} is damaged, so nothing is taken from it. Repair it with “Coppice: Check Sessions” or “coppice doctor --repair”.`,
      );
    await session.claim();
    const tail = await readTail(path, reading?.bookmark, session.blobs, options);
    if (!tail || !(await takeIn(session, tail))) return undefined;
    await noteReading(store.home, session, tail, { path, stamp });
    return tail.warnings();
  });
  if (warnings) return { warnings };
  const [report] = await importFile(store, path, { ...options, only: session.id });
  return { warnings: report?.warnings ?? [] };
}

/** False when the session lacks the entry that the tail follows. */
async function takeIn(session: Session, tail: ForeignIncoming): Promise<boolean> {
  const isOwn = tail.header.id === session.id;
  if (!(isOwn ? session.tree.has(tail.anchor?.id ?? '') : canJoin(session.tree, tail))) return false;
  await (isOwn ? appendNews(session, tail) : join(session, tail));
  return true;
}
