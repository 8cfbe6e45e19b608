// Deleting a session, and taking that back.
import { collectGarbage } from '../../store/collect';
import { TRASH_DAYS } from '../../store/trash';
import { previewOf } from '../../tree/text';
import { StreamingError } from '../move';
import type { SessionStore } from '../../sessions/session-store';
import { resume } from './entering';
import type { Offer, Result } from '../../api/wording/notice';
import { required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export async function remove(
  { store, current, runs }: Scope,
  { sessionId }: CommandOf<'delete'>,
): Promise<Result> {
  if ([...runs.all].some((run) => run.session.id === sessionId)) throw new StreamingError();
  const name = await nameOf(store, sessionId);
  const isCurrent = current.session?.id === sessionId;
  if (isCurrent) await current.session?.release();
  await store.delete(sessionId);
  if (isCurrent) await current.enter(undefined);
  // The session is gone either way, and a later collection takes what this one could not.
  void collectGarbage(store.home).catch(() => undefined);
  const undo: Offer = {
    title: 'Undo',
    command: { type: 'undelete', sessionId, staysHere: !isCurrent },
    isLasting: true,
  };
  return {
    type: isCurrent ? 'moved' : 'done',
    message: `Deleted ${name}. The trash keeps it for ${TRASH_DAYS} days.`,
    offers: [undo],
  };
}

export async function undelete(scope: Scope, command: CommandOf<'undelete'>): Promise<Result> {
  const sessionId = required(command.sessionId, 'a session');
  await scope.store.undelete(sessionId);
  if (command.staysHere) return { type: 'done', message: `${await nameOf(scope.store, sessionId)} is back.` };
  const entered = await resume(scope, { type: 'resume', target: sessionId });
  return { ...entered, message: `It is back from the trash. ${entered.message}` };
}

async function nameOf(store: SessionStore, id: string): Promise<string> {
  const row = (await store.rows()).find((row) => row.id === id);
  return row ? `“${previewOf(row.title, 60)}” (${id})` : id;
}
