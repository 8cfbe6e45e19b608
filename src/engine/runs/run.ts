import type { AgentEvent, ReplyEnd, Steer } from '../../agents/agent';
import type { Piece, PlanStep } from '../../agents/shown';
import { streamedBy } from '../../ingest/join/run-turn';
import type { ActiveRun, NewEntry, Session } from '../../sessions/session';
import type { Attachment, Body, FileChange, HeadOf } from '../../tree/entries';
import { reversed } from '../../tree/file-change';
import { StreamingReply } from './streaming-reply';

type Unparented<T> = T extends unknown ? Omit<T, 'parentId'> : never;

type PromptHead = Partial<Pick<HeadOf<'prompt'>, 'id' | 'folder' | 'attempt' | 'isSideQuestion'>>;

/** How a reply ends that was not finished. */
export interface Mishap {
  status?: 'interrupted' | 'failed';
  error?: string;
  isTooLong?: true;
}

/** An agent at work in a session, as entries. It is pinned to where it began: each is a child of its last. */
export class Run implements ActiveRun {
  readonly id = crypto.randomUUID();
  readonly ended: Promise<void>;
  agentId: string | undefined;
  agentName: string | undefined;
  /** The program at work, whose own records will take the place of what streams. */
  program: string | undefined;
  plan: PlanStep[] | undefined;
  /** What the agent last said that it is busy with. */
  progress: string | undefined;
  /** Set while the agent can be steered. */
  onSteer: ((steer: Steer) => void) | undefined;
  /** The queued prompts that it has been given so. */
  readonly steerIds = new Set<string>();
  private streaming: StreamingReply | undefined;
  private readonly stopper = new AbortController();
  private markEnded = (): void => undefined;
  private announcedTurnId: string | undefined;
  /** Edits that are journalled, and not known to be written. */
  private intended: FileChange[] | undefined;

  constructor(
    readonly session: Session,
    /** The entry that the next one will follow. */
    public at: string | null,
    private readonly onEnd: () => Promise<void>,
    /** It is beside the user's own work: in a scratch copy, or a side question. */
    readonly isInCopy = false,
  ) {
    this.ended = new Promise((resolve) => (this.markEnded = resolve));
    session.runs.add(this);
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get turnId(): string | undefined {
    const { tree } = this.session;
    // A second answer to one prompt is a turn of its own from its first checkpoint on.
    return (tree.turn(this.streaming?.id ?? null) ?? tree.turn(this.at))?.id;
  }

  /** The reply that is streaming. Its entry is in the tree from its first checkpoint on, but has only that text. */
  get live(): StreamingReply | undefined {
    const { streaming, session } = this;
    const isWritten = streaming && session.tree.has(streaming.id) && !session.tree.drafts.has(streaming.id);
    return isWritten ? undefined : streaming;
  }

  /** Its last entry is a reply that says how it was stopped or failed. */
  get hasMishap(): boolean {
    const head = this.session.tree.node(this.at)?.head;
    return head?.type === 'reply' && head.status !== undefined;
  }

  stop(): void {
    this.stopper.abort();
  }

  report(progress: string | undefined): void {
    this.progress = progress;
    this.session.changes.fire();
  }

  /** Durable before the agent is called. `notice` is what Coppice tells the agent along with it. */
  prompt(text: string, attachments: Attachment[], notice?: string, head: PromptHead = {}): Promise<void> {
    const body = { text, attachments: attachments.length > 0 ? attachments : undefined, notice };
    return this.append({ type: 'prompt', agent: this.agentId, ...head, body });
  }

  async record(event: AgentEvent, model: string): Promise<void> {
    this.progress = event.type === 'progress' ? event.text : undefined;
    switch (event.type) {
      case 'text':
      case 'reasoning':
        return this.stream(event.text, model, event.type);
      case 'reply':
        return this.reply(model, event);
      case 'editing':
        this.intended = event.changes;
        return this.note({ type: 'restore', reason: 'edit', changes: event.changes });
      case 'result': {
        const { type, changes, otherCallBegan, ...body } = event;
        return this.result(body, changes);
      }
      case 'steer': {
        const { id, text, attachments } = event;
        const body = {
          text,
          attachments: attachments.length > 0 ? attachments : undefined,
          source: this.source,
        };
        return this.append({ type: 'note', id, isSteer: true, body });
      }
      case 'compaction':
        return this.append({ type: event.type, firstKeptId: event.firstKeptId, body: { text: event.text } });
      case 'branch_summary':
        return this.append({ type: event.type, fromId: event.fromId, body: { text: event.text } });
      case 'context':
        this.session.contextUse.set(this.turnId, { tokens: event.tokens, window: event.window });
        return undefined;
      case 'plan':
        this.plan = event.steps;
        return this.session.changes.fire();
      case 'options':
      case 'introduction':
      case 'progress':
      case 'notice':
        return this.session.changes.fire();
    }
  }

  stream(text: string, model: string, type: Piece['type'] = 'text'): void {
    this.streaming ??= new StreamingReply(this.session.newId(), model, (checkpoint) => this.note(checkpoint));
    this.streaming.pieces.push({ type, text });
    this.session.changes.fire();
  }

  /** Closes the reply with all that was streamed. */
  async reply(
    model: string,
    { toolCalls = [], usage, providerState, status, error, isTooLong }: ReplyEnd & Mishap,
  ): Promise<void> {
    const { streaming } = this;
    await streaming?.close();
    const calls = toolCalls.length > 0 ? toolCalls : undefined;
    const [text, reasoning] = [streaming?.joined('text') ?? '', streaming?.joined('reasoning') || undefined];
    await this.append({
      type: 'reply',
      id: streaming?.id,
      model,
      status,
      isTooLong,
      tools: calls?.map((call) => call.name),
      usage,
      body: { text, reasoning, toolCalls: calls, providerState, error, source: this.source },
    });
    this.streaming = undefined;
  }

  async result(body: Body, changes?: FileChange[]): Promise<void> {
    const unwritten = changes ? undefined : this.intended;
    this.intended = undefined;
    if (unwritten) await this.note({ type: 'restore', reason: 'failed', changes: unwritten.map(reversed) });
    await this.append({ type: 'tool_result', changes, body: { ...body, source: this.source } });
  }

  async append(entry: Unparented<NewEntry>): Promise<void> {
    this.at = await this.write(entry);
    await this.announce();
  }

  async end(): Promise<void> {
    const { session, streaming } = this;
    await streaming?.close();
    // The reply could not be written, but its checkpoints were.
    if (streaming && session.tree.has(streaming.id)) this.at = streaming.id;
    this.streaming = undefined;
    session.runs.delete(this);
    await session.announce();
    session.changes.fire();
    await this.onEnd().finally(this.markEnded);
  }

  private get source(): Body['source'] {
    return this.program === undefined ? undefined : streamedBy(this.program);
  }

  /** An entry that is nobody's parent. */
  private async note(entry: Unparented<NewEntry>): Promise<void> {
    await this.write(entry);
    await this.announce();
  }

  private write(entry: Unparented<NewEntry>): Promise<string> {
    return this.session.append({ ...entry, parentId: this.at, aside: this.isInCopy || undefined });
  }

  private async announce(): Promise<void> {
    if (this.announcedTurnId === this.turnId) return;
    this.announcedTurnId = this.turnId;
    await this.session.announce();
  }
}
