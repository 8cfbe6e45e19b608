import type { Session } from '../sessions/session';
import { BusyError } from '../tree/errors';
import type { MoveReason } from '../tree/moves';

/** This process is streaming a reply into the session, and can stop it. */
export class StreamingError extends BusyError {
  constructor() {
    super('A reply is still streaming in this session. Stop it or let it finish, then try again.');
  }
}

export async function requireIdle(session: Session): Promise<void> {
  // The editor stops a reply and sends the edited prompt at once, without waiting for the first to end.
  if (session.run?.signal.aborted) await session.run.ended;
  if (session.run) throw new StreamingError();
}

/** Becomes the session's writer, once no reply streams in the user's folder. */
export async function claimIdle(session: Session): Promise<void> {
  await requireIdle(session);
  await session.claim();
}

/** Branch, rewind, undo and redo all come down to this entry. */
export async function moveLeaf(
  session: Session,
  from: string | null,
  to: string | null,
  reason: MoveReason,
): Promise<void> {
  await claimIdle(session);
  if (to !== from || to !== session.tree.leafId)
    await session.append({ type: 'move', parentId: from, to, reason });
}
