import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { readCatalog } from '../store/catalog';
import type { CatalogRow } from '../store/catalog-row';
import type { Home } from '../store/home';
import type { Journal } from '../store/journal';
import type { Lines } from '../store/journal';
import { SessionLock } from '../store/lock';
import { tidy } from '../store/tidy';
import { moveToTrash, takeFromTrash } from '../store/trash';
import { BusyError, causeAt, CoppiceError } from '../tree/errors';
import { FORMAT_VERSION, type Header } from '../tree/header';
import { freshId, SESSION_ID } from '../tree/ids';
import { previewOf } from '../tree/text';
import { ChangeEmitter } from './change-emitter';
import type { Session } from './session';
import type { UnsavedSession } from './unsaved';

const SESSION_ID_LENGTH = 6;

interface Shared {
  opening: Promise<Session>;
  session?: Session;
  users: number;
}

/** The stored sessions. Each is open once in a process, and keeps its lock until its last user is done. */
export class SessionStore {
  readonly changes = new ChangeEmitter();
  private readonly shared = new Map<string, Shared>();
  private readonly bySession = new Map<Session, Shared>();
  private tidying: Promise<void> | undefined;

  constructor(
    readonly home: Home,
    /** How this process is named to those that find a session held. */
    readonly holderName: string,
  ) {}

  has(id: string): boolean {
    return SESSION_ID.test(id) && existsSync(this.home.journal(id));
  }

  /** The user deleted it, and has not brought it back. This stays true when the trash is emptied. */
  wasDeleted(id: string): boolean {
    return SESSION_ID.test(id) && !this.has(id) && existsSync(this.home.deletionMark(id));
  }

  /** The stored session that a whole id or a unique prefix names. */
  async findId(name: string): Promise<string | undefined> {
    if (this.has(name)) return name;
    const matches = name ? (await this.home.sessionIds()).filter((id) => id.startsWith(name)) : [];
    if (matches.length <= 1) return matches[0];
    throw new CoppiceError(
      `“${name}” fits ${matches.length} sessions (${matches.slice(0, 5).join(', ')}). Give more of the id.`,
    );
  }

  /** `damagedIds` is what a check of every session found; the catalog keeps it until the next. */
  async rows(damagedIds?: string[]): Promise<CatalogRow[]> {
    await (this.tidying ??= tidy(this.home));
    return readCatalog(this.home, (id) => this.journalOf(id), damagedIds);
  }

  isOpen(id: string): boolean {
    return this.shared.has(id);
  }

  private journalOf(id: string): Journal | undefined {
    const session = this.shared.get(id)?.session;
    return session?.isSaved ? session.journal : undefined;
  }

  /** Pair it with `close`. */
  async open(id: string): Promise<Session> {
    const { home, holderName } = this;
    const { Journal, Session } = await import('./opening');
    const read = (): Promise<Journal> =>
      Journal.open(id, home.journal(id), { path: home.index(id), isUpdated: true }).catch(
        (error: unknown) => {
          throw new CoppiceError(`Session ${id} cannot be opened: ${causeAt(error).replace(/\.$/, '')}.`);
        },
      );
    const session = await this.share(id, async () => new Session(home, holderName, await read()));
    if (session.isSaved || !this.has(id)) return session;
    // Another process has imported what this one only follows.
    const journal = await read().catch(async (error: unknown) => {
      await this.close(session);
      throw error;
    });
    if (session.isSaved) await journal.close();
    else session.attach(journal);
    return session;
  }

  /** Opens a session that is held in memory until its first write. Pair it with `close`. */
  async openUnsaved(source: UnsavedSession): Promise<Session> {
    const { Session } = await import('./opening');
    return this.share(source.id, () => Promise.resolve(new Session(this.home, this.holderName, source)));
  }

  /** A new session, which is stored at its first write. */
  async blank(workspace: string | null): Promise<Session> {
    const { StoredBlobs, UnsavedSession } = await import('./opening');
    const header = this.newHeader({ workspace });
    const save = async (): Promise<void> => this.close(await this.create(header));
    return this.openUnsaved(new UnsavedSession(header, new StoredBlobs(this.home), save));
  }

  newHeader(
    fields: Pick<Header, 'workspace'> & Partial<Pick<Header, 'spawnDepth' | 'forkedFrom' | 'project'>>,
  ): Header {
    const id = freshId(SESSION_ID_LENGTH, (id) => this.has(id));
    return { format: 'coppice', version: FORMAT_VERSION, id, time: Date.now(), spawnDepth: 0, ...fields };
  }

  /** Makes a session whole or not at all, and returns it open and locked. Pair it with `close`. */
  async create(header: Header, lines: AsyncIterable<Lines> | Lines[] = []): Promise<Session> {
    const { id } = header;
    const { encode, Journal, Session } = await import('./opening');
    async function* chunks(): AsyncGenerator<Lines> {
      yield encode(header);
      yield* lines;
    }
    const lock = await SessionLock.acquire(this.home, id, this.holderName);
    const open = this.shared.get(id)?.session;
    const unsaved = open?.isSaved ? undefined : open?.source;
    let session: Session | undefined;
    try {
      if (this.has(id)) throw new BusyError(`Session ${id} was just made by another process.`);
      const journal = await Journal.create(id, this.home.journal(id), chunks());
      const made = (session = (unsaved && open) ?? new Session(this.home, this.holderName, journal));
      made.attach(journal, lock);
      await made.claim();
      // A deleted session of this id may still be open. Its users keep it until they are done.
      if (!unsaved) this.shared.delete(id);
      return await this.share(id, () => Promise.resolve(made));
    } catch (error) {
      if (session) await rm(this.home.journal(id), { force: true }).finally(() => session?.close());
      else await lock.release();
      if (unsaved) session?.attach(unsaved);
      throw error;
    } finally {
      this.changes.fire();
    }
  }

  async close(session: Session): Promise<void> {
    const shared = this.bySession.get(session);
    if (!shared || --shared.users > 0) return;
    this.bySession.delete(session);
    if (this.shared.get(session.id) === shared) this.shared.delete(session.id);
    // All that was written is durable by now, and a lock goes with its descriptor whatever `close` says.
    await session.close().catch(() => undefined);
    this.changes.fire();
  }

  async using<T>(id: string, work: (session: Session) => Promise<T>): Promise<T> {
    const session = await this.open(id);
    return work(session).finally(() => this.close(session));
  }

  /** Moves its journal and its kept files to the trash. Forks are self-contained, so this never harms one. */
  async delete(id: string): Promise<void> {
    if (!this.has(id) && !(await this.home.isKept(id)))
      throw new CoppiceError(`There is no session “${previewOf(id)}”.`);
    await this.locked(id, () => moveToTrash(this.home, id));
  }

  /** Returns whether anything came back. What has been stored under its id meanwhile stays. */
  undelete(id: string): Promise<boolean> {
    return SESSION_ID.test(id) ? this.locked(id, () => takeFromTrash(this.home, id)) : Promise.resolve(false);
  }

  async locked<T>(id: string, work: () => Promise<T>): Promise<T> {
    const lock = await SessionLock.acquire(this.home, id, this.holderName);
    try {
      return await work();
    } finally {
      await lock.release();
      this.changes.fire();
    }
  }

  private async share(id: string, open: () => Promise<Session>): Promise<Session> {
    const shared = this.shared.get(id) ?? { opening: open(), users: 0 };
    this.shared.set(id, shared);
    shared.users++;
    try {
      const session = await shared.opening;
      if (!shared.session) session.changes.subscribe(() => this.changes.fire());
      this.bySession.set(session, shared);
      return (shared.session = session);
    } catch (error) {
      this.shared.delete(id);
      throw error;
    }
  }
}
