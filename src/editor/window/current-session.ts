import type { Engine } from '../../engine/engine';
import { SessionWatcher } from '../../engine/watcher';
import { followSession, openSession } from '../../ingest/open';
import { ChangeEmitter } from '../../sessions/change-emitter';
import type { Session } from '../../sessions/session';
import { NOWHERE, type Place } from './place';
import type { WindowState } from './window-state';

/** The session that a window is in. Its leaf is Current: there is no other idea of "here". */
export class CurrentSession {
  readonly changes = new ChangeEmitter();
  private watcher: SessionWatcher | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly state: WindowState,
    /** Where a tab starts. The window's own Current is remembered in its state. */
    private tab?: { sessionId?: string },
  ) {}

  get session(): Session | undefined {
    return this.watcher?.session;
  }

  get place(): Place {
    const { session } = this;
    return session ? { sessionId: session.id, entryId: session.tree.leafId } : NOWHERE;
  }

  /** Takes over an open session from the caller, and only then lets go of the one before. */
  async enter(session: Session | undefined): Promise<void> {
    const left = this.watcher;
    // A session that cannot be locked is entered read-only; `access` says why.
    if (session?.isSaved) await session.claim().catch(() => undefined);
    this.watcher = session && new SessionWatcher(this.engine, session, () => this.changed());
    await left?.leave();
    this.changed();
  }

  /** Opens the session that the window was in before it reloaded, and takes in what has happened to it. */
  async catchUp(): Promise<void> {
    const id = this.tab?.sessionId;
    const current = this.tab ? id !== undefined && { id } : this.state.values.current;
    if (!this.watcher && current) await this.enter(await this.open(current).catch(() => undefined));
    await this.watcher?.catchUp();
  }

  /** For work that replaces journals, which needs their lock, and on Windows their files closed. */
  async whileClosed<T>(work: () => Promise<T>): Promise<T> {
    const { session } = this;
    if (!session || session.runs.size > 0) return work();
    await this.enter(undefined);
    return work().finally(async () => this.enter(await this.open(session).catch(() => undefined)));
  }

  async close(): Promise<void> {
    await this.watcher?.leave();
  }

  private open({ id, followedFile }: { id: string; followedFile?: string }): Promise<Session> {
    const { store, host } = this.engine;
    return followedFile
      ? followSession(store, id, followedFile)
      : openSession(store, host.surroundings(), id);
  }

  private changed(): void {
    const { session } = this;
    const current = session && {
      id: session.id,
      title: session.tree.title,
      followedFile: session.followedFile,
    };
    if (this.tab) this.tab = { sessionId: session?.id };
    else this.state.update({ current, ...(session?.isSaved && { lastId: session.id }) });
    this.changes.fire();
  }
}
