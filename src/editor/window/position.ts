import { CoppiceError } from '../../tree/errors';
import type { SessionTree } from '../../tree/tree';
import { requireIdle } from '../../engine/move';
import type { Session } from '../../sessions/session';
import type { CurrentSession } from './current-session';
import { NOWHERE, type Place, type Whereabouts } from './place';

/** Where one command acts: at Current, or where its chat is. The window goes there only if the command moves. */
export class Position {
  private constructor(
    private readonly current: CurrentSession,
    public session: Session | undefined,
    readonly entryId: string | null,
    /** Opened for this command, and closed after it. */
    private borrowed?: Session,
  ) {}

  static async at(current: CurrentSession, where: Whereabouts = current.place): Promise<Position> {
    const { sessionId } = where;
    if (sessionId === null) return new Position(current, undefined, null);
    const borrowed = sessionId === current.session?.id ? undefined : await current.open(sessionId);
    const session = borrowed ?? current.session;
    if (session?.id !== sessionId) throw new GoneError(sessionId);
    // Whatever stops that stops the command too, which then says so.
    await borrowed?.poll().catch(() => undefined);
    return new Position(current, session, entryIn(session.tree, where), borrowed);
  }

  get place(): Place {
    return this.session ? { sessionId: this.session.id, entryId: this.entryId } : NOWHERE;
  }

  require(): Session {
    if (this.session) return this.session;
    throw new CoppiceError(
      'There is no session here yet, so this branch has 0 turns. Send a prompt, or use `/resume`.',
    );
  }

  /** The session, imported if it was only being followed. */
  async stored(): Promise<Session> {
    const { current } = this;
    const followed = this.require();
    const path = current.sourceOf(followed.id);
    if (followed.access.type !== 'foreign' || !path) return followed;
    const { importFile } = await import('../../ingest/import/import');
    await importFile(current.store, path, { only: followed.id });
    const session = await current.store.open(followed.id);
    if (current.session === followed) await current.enter(session);
    else this.borrowed = session;
    return (this.session = session);
  }

  /** The session, locked and with no reply streaming in the workspace. */
  async writable(): Promise<Session> {
    const session = await this.stored();
    await requireIdle(session);
    await session.claim();
    return session;
  }

  /** Makes this the window's session. */
  async enter(session = this.session): Promise<void> {
    if (session === this.current.session) return;
    await this.current.enter(session);
    if (session === this.borrowed) this.borrowed = undefined;
    this.session = session;
  }

  async close(): Promise<void> {
    if (this.borrowed) await this.current.store.close(this.borrowed);
  }
}

export class GoneError extends CoppiceError {
  constructor(id: string) {
    super(`Session ${id} is no longer stored, so nothing was done. A prompt now starts a new one.`);
  }
}

function entryIn(tree: SessionTree, { entryId, thenAsked = [] }: Whereabouts): string | null {
  if (entryId === undefined || (entryId !== null && !tree.node(entryId))) return tree.leafId;
  return thenAsked.reduce((id, prompt) => tree.childPrompt(id, prompt)?.turn.last.head.id ?? id, entryId);
}
