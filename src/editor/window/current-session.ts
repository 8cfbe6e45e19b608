import { existsSync } from 'node:fs';
import type { ReadOptions } from '../../ingest/import/incoming';
import { Changes } from '../../sessions/changes';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { NOWHERE, type Place } from './place';
import { SessionWatcher } from '../../engine/watcher';
import type { WindowState } from './window-state';

/** The session that a window is in. Its leaf is Current: there is no other idea of "here". */
export class CurrentSession {
  readonly changes = new Changes();
  private watcher: SessionWatcher | undefined;

  constructor(
    readonly store: SessionStore,
    private readonly state: WindowState,
    private readonly isInOwnFolder: (session: Session) => boolean,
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
    if (session && session.access.type !== 'foreign') await session.claim().catch(() => undefined);
    this.watcher =
      session &&
      new SessionWatcher(
        this.store,
        session,
        () => this.changed(),
        this.isInOwnFolder,
        this.sourceOf(session.id),
      );
    await left?.leave();
    this.changed();
  }

  /** Opens the session that the window was in before it reloaded, and takes in what has happened to it. */
  async catchUp(): Promise<void> {
    const id = this.state.values.current?.id;
    if (!this.watcher && id) await this.enter(await this.open(id).catch(() => undefined));
    await this.watcher?.catchUp();
  }

  /** A stored session, or else one of another agent's that this window has followed. Pair it with `close`. */
  async open(id: string, reading: ReadOptions = {}): Promise<Session | undefined> {
    if (this.store.has(id)) return this.store.open(id);
    const path = this.sourceOf(id);
    if (!path || !existsSync(path)) return undefined;
    const { previewFile } = await import('../../ingest/import/peek');
    return previewFile(this.store, path, id, reading);
  }

  /** The other agent's file that a session grows from. */
  sourceOf(id: string): string | undefined {
    return this.state.values.followed[id];
  }

  follow(id: string, path: string): void {
    this.state.update({ followed: { ...this.state.values.followed, [id]: path } });
  }

  /** For work that replaces journals, which needs their lock, and on Windows their files closed. */
  async whileClosed<T>(work: () => Promise<T>): Promise<T> {
    const { session } = this;
    if (!session || session.runs.size > 0) return work();
    await this.enter(undefined);
    return work().finally(async () => this.enter(await this.open(session.id)));
  }

  async close(): Promise<void> {
    await this.watcher?.leave();
  }

  private changed(): void {
    const { session } = this;
    const current = session && { id: session.id, title: session.tree.title };
    const isStored = session && session.access.type !== 'foreign';
    this.state.update({ current, ...(isStored && { lastId: session.id }) });
    this.changes.fire();
  }
}
