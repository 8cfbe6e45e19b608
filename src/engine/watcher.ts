import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { stateOf } from '../formats/source/file-state';
import type { NotedSources } from '../ingest/import/noted-sources';
import type { Subscription } from '../sessions/change-emitter';
import type { Session } from '../sessions/session';
import { causeOf } from '../tree/errors';
import { isUnanswered } from '../tree/summary';
import type { Services } from './command';
import { ownFolder } from './host';

const POLL_INTERVAL_MS = 400;

/** Holds a session open, and keeps it up with other processes and with the file that it grows from. */
export class SessionWatcher {
  private readonly subscription: Subscription;
  private readonly oneAtATime = pLimit(1);
  private noted: NotedSources | undefined;
  private timer: NodeJS.Timeout | undefined;
  private followedStamp: string | undefined;

  constructor(
    private readonly engine: Services,
    readonly session: Session,
    onChange: () => void,
  ) {
    this.subscription = session.changes.subscribe(onChange);
    this.lookAtSource();
    this.schedule();
  }

  /** Never rejects: what goes wrong becomes a warning of the session. */
  catchUp(): Promise<void> {
    return this.oneAtATime(async () => {
      const { session } = this;
      try {
        await session.poll();
        await this.follow();
      } catch (error) {
        const warning = `It cannot be followed just now: ${causeOf(error)}`;
        if (!this.timer || session.importWarnings.includes(warning)) return;
        session.importWarnings = [warning];
        session.changes.fire();
      }
    });
  }

  async leave(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.subscription.dispose();
    await this.engine.store.close(this.session);
  }

  private schedule(): void {
    this.timer = setTimeout(() => {
      void this.catchUp().then(() => this.timer && this.schedule());
    }, POLL_INTERVAL_MS).unref();
  }

  /** Returns what tells one state of the followed file from another. */
  private lookAtSource(): string | undefined {
    const { followedFile } = this.session;
    const file = followedFile === undefined ? undefined : stateOf(followedFile);
    if (file) this.session.noteSource(file.updatedAt);
    return file?.stamp;
  }

  private async follow(): Promise<void> {
    const [{ store }, { session }] = [this.engine, this];
    const [stamp, followed] = [this.lookAtSource(), session.followedFile];
    if (!session.isSaved && store.has(session.id)) await store.close(await store.open(session.id));
    if (session.isSaved) return this.followStored();
    if (!followed || !stamp || stamp === this.followedStamp) return;
    this.followedStamp = stamp;
    const { FollowedSession } = await import('../ingest/import/followed-session');
    if (session.source instanceof FollowedSession) await session.source.catchUp();
    await this.afterReading(followed);
  }

  private async followStored(): Promise<void> {
    const [{ store }, { session }] = [this.engine, this];
    const canWrite = ['writer', 'free'].includes(session.access.type) && store.has(session.id);
    if (!canWrite || session.runs.size > 0) return;
    // Most sessions grow from no file, and need no reader loaded.
    if (!session.followedFile && !existsSync(store.home.notes(session.id))) return;
    const { NotedSources } = await import('../ingest/import/noted-sources');
    this.noted ??= new NotedSources(store, session, (path) => this.afterReading(path));
    await this.noted.catchUp();
  }

  /** Deriving may read the whole session, so it waits for the turn's end, or for something that needs the files. */
  private async afterReading(transcript: string): Promise<void> {
    const [{ store }, { session }] = [this.engine, this];
    session.changes.fire();
    const newest = session.tree.importedLeaf?.head;
    if (newest && isUnanswered(newest)) return;
    const { updateFiles } = await import('../ingest/update-files');
    await updateFiles(store, session, {
      transcript,
      ownFolder: ownFolder(this.engine.host, session),
      onlyNew: true,
    });
  }
}
