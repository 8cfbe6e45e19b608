import pLimit from 'p-limit';
import { type Blobs, requireBlob, StoredBlobs } from '../store/blobs';
import type { Home } from '../store/home';
import type { Journal } from '../store/journal';
import { JournalWriter } from '../store/journal-writer';
import { encode } from '../store/line-codec';
import { HeldError, type Holder, holderOf, SessionLock } from '../store/lock';
import type { ConversationEntry, Entry } from '../tree/entries';
import { causeOf, CoppiceError } from '../tree/errors';
import type { Header } from '../tree/header';
import { freshId } from '../tree/ids';
import { isUnanswered } from '../tree/summary';
import { storedPreview } from '../tree/text';
import type { SessionTree } from '../tree/tree';
import type { Node } from '../tree/turns';
import { ChangeEmitter } from './change-emitter';
import { UnsavedSession } from './unsaved';

export type Access =
  | { type: 'writer' }
  /** Nobody holds it; the next write takes the lock. */
  | { type: 'free' }
  | { type: 'held'; holder: Holder | undefined }
  | { type: 'read-only'; reason: string }
  /** Another process deleted it. What is open here can still be read and forked. */
  | { type: 'deleted' }
  /** Another agent's file, not imported yet. */
  | { type: 'foreign' };

type Unstamped<T> = T extends unknown ? Omit<T, 'id' | 'time'> & { id?: string } : never;
export type NewEntry = Unstamped<Entry>;

/** What a session knows of a run that writes to it. */
export interface ActiveRun {
  readonly turnId: string | undefined;
  /** It works in a copy of its own, and holds nobody up. */
  readonly isInCopy: boolean;
  readonly signal: AbortSignal;
  readonly ended: Promise<void>;
}

const ENTRY_ID_LENGTH = 6;
/** Another agent whose file has been still for this long is taken to have stopped. */
const SOURCE_AT_REST_MS = 10 * 60_000;

/** An open session: its tree, its bodies, and the right to write when this process has it. */
export class Session {
  readonly changes = new ChangeEmitter();
  access: Access = { type: 'free' };
  /** Those of this process. */
  readonly runs = new Set<ActiveRun>();
  /** What the last import of its source passed over. */
  importWarnings: string[] = [];
  /** The other agent's file that the user chose to follow. A journal's word for it is never taken. */
  followedFile: string | undefined;
  /** By turn: how full a program said that its model's window was. */
  readonly contextUse = new Map<string | undefined, { tokens: number; window: number }>();

  private readonly toldTopics = new Set<string>();
  private isSourceActive = false;
  private lock: SessionLock | undefined;
  private writer: JournalWriter | undefined;
  private readonly inTurn = pLimit(1);

  constructor(
    readonly home: Home,
    private readonly holderName: string,
    public source: Journal | UnsavedSession,
  ) {
    this.attach(source);
  }

  get blobs(): Blobs {
    return this.source instanceof UnsavedSession ? this.source.blobs : new StoredBlobs(this.home);
  }

  get isSaved(): boolean {
    return !(this.source instanceof UnsavedSession);
  }

  get id(): string {
    return this.source.id;
  }

  get header(): Header {
    return this.source.header;
  }

  /** A different object after the file was repaired or read afresh. */
  get tree(): SessionTree {
    return this.source.tree;
  }

  get journal(): Journal {
    if (this.source instanceof UnsavedSession)
      throw new CoppiceError(`Session ${this.id} has not been imported yet.`);
    return this.source;
  }

  /** The sample and its forks have a folder of their own, whichever one is open. */
  get isInSampleFolder(): boolean {
    return this.header.workspace === this.home.sample;
  }

  get warnings(): string[] {
    return [...this.source.warnings, ...this.importWarnings, ...(this.writer?.notices ?? [])];
  }

  /** The one run that works in the user's own folder. */
  get run(): ActiveRun | undefined {
    return [...this.runs].find((run) => !run.isInCopy);
  }

  /** Every turn that is being answered: here, in the process that holds the session, or by its own agent. */
  get runningTurnIds(): string[] {
    const imported = this.isSourceActive ? this.tree.importedLeaf : undefined;
    const ids = [
      this.streamingTurnId,
      ...((this.access.type === 'held' && this.access.holder?.copyTurnIds) || []),
      ...[...this.runs].map((run) => run.turnId),
      imported && isUnanswered(imported.head) ? imported.turn.id : undefined,
    ];
    return [...new Set(ids.filter((id) => id !== undefined))];
  }

  /** Tells when the other agent's file that the session grows from was last written. */
  noteSource(time: number): void {
    if (this.isSourceActive === Date.now() - time < SOURCE_AT_REST_MS) return;
    this.isSourceActive = !this.isSourceActive;
    this.changes.fire();
  }

  /** The turn whose reply is streaming, here or in the process that holds the session. */
  get streamingTurnId(): string | undefined {
    return this.access.type === 'held' ? this.access.holder?.runningTurnId : this.run?.turnId;
  }

  async read(nodes: Node[]): Promise<ConversationEntry[]> {
    const batches: ConversationEntry[][] = [];
    for await (const batch of this.source.entries(nodes)) batches.push(batch);
    return batches.flat();
  }

  async textOf(node: Node | undefined): Promise<string> {
    return node ? ((await this.read([node]))[0]?.body.text ?? '') : '';
  }

  blob(hash: string): Promise<Buffer> {
    return requireBlob(this.blobs, hash);
  }

  /** Becomes the session's one writer, or throws why not. */
  async claim(): Promise<void> {
    await this.save();
    await this.inTurn(() => this.openWriter());
  }

  /** Gives it a journal, if it has none yet. */
  async save(): Promise<void> {
    const { source } = this;
    if (!(source instanceof UnsavedSession)) return;
    await source.save();
    this.importWarnings = source.warnings;
  }

  /** For the store, which calls it when the journal has come to exist. */
  attach(source: Journal | UnsavedSession, lock?: SessionLock): void {
    [this.source, this.lock] = [source, lock];
    this.setAccess({ type: !this.isSaved && source.header.importedFrom ? 'foreign' : 'free' });
  }

  /** A notice on one topic is given once while the session is open. */
  isNews(topic: string | undefined): boolean {
    return topic === undefined || (!this.toldTopics.has(topic) && Boolean(this.toldTopics.add(topic)));
  }

  newId(): string {
    return freshId(ENTRY_ID_LENGTH, (id) => this.tree.has(id));
  }

  /** Resolves with the entry's id once it is durable. */
  async append(entry: NewEntry): Promise<string> {
    if (!this.isSaved) await this.save();
    const { type, id = this.newId(), parentId, ...fields } = entry;
    const preview = entry.body && storedPreview(entry.body.text);
    await this.appendLines(encode({ type, id, parentId, ...{ time: Date.now(), preview }, ...fields }));
    return id;
  }

  async appendLines(lines: Buffer): Promise<void> {
    await this.inTurn(async () => (await this.openWriter()).append(lines));
    this.changes.fire();
  }

  /** Lets other processes know which turn not to fork yet, and which attempts are running. */
  announce(): Promise<void> {
    return this.inTurn(() => {
      const inCopies = [...this.runs].flatMap(({ isInCopy, turnId }) => (isInCopy && turnId) || []);
      this.lock?.announce({
        runningTurnId: this.run?.turnId,
        copyTurnIds: inCopies.length > 0 ? inCopies : undefined,
      });
    });
  }

  /** One step of living beside other processes: an idle writer hands over on request, a reader catches up. */
  poll(): Promise<void> {
    return this.inTurn(async () => {
      if (this.source instanceof UnsavedSession) return;
      if (this.lock) {
        if ((await this.lock.isWanted()) && this.runs.size === 0) await this.letGo();
        return;
      }
      const holder = await holderOf(this.home, this.id);
      const grew = await this.source.refresh();
      if (holder) this.setAccess({ type: 'held', holder });
      else if (this.source.isDeleted) this.setAccess({ type: 'deleted' });
      else if (['held', 'deleted'].includes(this.access.type)) this.setAccess({ type: 'free' });
      if (grew) this.changes.fire();
    });
  }

  release(): Promise<void> {
    return this.inTurn(() => this.letGo());
  }

  async close(): Promise<void> {
    await this.release().finally(() => this.source.close());
  }

  private async openWriter(): Promise<JournalWriter> {
    if (this.writer && this.lock?.isIntact) return this.writer;
    const { journal } = this;
    try {
      if (!this.lock?.isIntact) {
        const lost = this.lock;
        this.lock = await SessionLock.acquire(this.home, this.id, this.holderName);
        await lost?.release();
      }
      this.writer ??= await JournalWriter.open(this.home, journal);
      this.setAccess({ type: 'writer' });
      return this.writer;
    } catch (error) {
      await this.letGo();
      if (error instanceof HeldError) this.setAccess({ type: 'held', holder: error.holder });
      else if (journal.isDeleted) this.setAccess({ type: 'deleted' });
      else this.setAccess({ type: 'read-only', reason: causeOf(error) });
      throw error;
    }
  }

  private async letGo(): Promise<void> {
    const { writer, lock } = this;
    if (!lock) return;
    this.writer = this.lock = undefined;
    this.setAccess({ type: 'free' });
    await Promise.resolve(writer?.close()).finally(() => lock.release());
  }

  private setAccess(access: Access): void {
    if (JSON.stringify(access) === JSON.stringify(this.access)) return;
    this.access = access;
    this.changes.fire();
  }
}
