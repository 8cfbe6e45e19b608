// One prompt to a live session, until the agent has answered it, has been stopped, or is gone.
import { Readable } from 'node:stream';
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Usage } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import type { AgentEvent, AgentTask } from '../agent';
import { readableError } from '../errors';
import type { LiveSession } from './live-session';
import { type Asking, isWork, type News } from './news';
import { requestOfForm, withChoices } from './questions';
import { Steering } from './steering';
import { Transcriber } from './transcriber';

const TICK_MS = 250;
/** Work that no prompt began has no answer. Unless the program says when it is over, this much quiet does. */
const OVER_AFTER_MS = 2000;

const tokens = z.number().catch(0);
const usage = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cachedReadTokens: tokens,
  cachedWriteTokens: tokens,
});
const promptResult = z.object({ stopReason: z.string(), usage: usage.optional().catch(undefined) });
type PromptResult = z.infer<typeof promptResult>;

const EARLY_ENDS: Record<string, string> = {
  max_tokens: 'stopped at its limit on tokens',
  max_turn_requests: 'stopped at its limit on requests for one prompt',
  refusal: 'refused to go on',
};

export interface TurnTimeouts {
  /** For the agent to heed Stop, before it is ended. */
  stopMs: number;
  /** A model may think for long, so silence is only told of. */
  silenceMs: number;
}

export class PromptExchange {
  private readonly transcriber: Transcriber;
  private readonly steering: Steering;
  private heardAt = Date.now();
  /** By call, the earliest that it may have begun to run. It is Infinity while the call waits to be allowed, and after its result. */
  private readonly starts = new Map<string, number>();
  private questions = 0;
  private status: 'working' | 'idle' | 'failed' | undefined;
  private progress: string | undefined;

  constructor(
    private readonly session: LiveSession,
    private readonly task: Pick<AgentTask, 'approve' | 'signal' | 'path' | 'onSteer'>,
    private readonly timeouts: TurnTimeouts,
  ) {
    this.transcriber = new Transcriber(session.cwd);
    this.steering = new Steering(session, task.path);
  }

  /** With no prompt, it follows what the agent has begun by itself. */
  async *play(prompt?: acp.ContentBlock[]): AsyncGenerator<AgentEvent, void> {
    const { session, steering } = this;
    session.isUnused = false;
    session.connection.garbage = undefined;
    if (session.takesSteers) this.task.onSteer((steer) => steering.send(steer));
    yield* this.round(prompt);
    for (let text = steering.takeReasons(); text; text = steering.takeReasons()) {
      yield { type: 'steer', text, attachments: [] };
      yield* this.round([{ type: 'text', text }]);
    }
    if (session.connection.garbage === undefined) return;
    const text = `${this.garbage} Part of the reply may be missing; if so, retry, or update the agent.`;
    yield { type: 'notice', topic: 'garbage', text };
  }

  private async *round(prompt: acp.ContentBlock[] | undefined): AsyncGenerator<AgentEvent, void> {
    const { session, transcriber } = this;
    const { name } = session.program;
    this.status = undefined;
    const { stopReason, usage } = yield* this.untilOver(prompt);
    if (stopReason !== 'end_turn') this.task.signal.throwIfAborted();
    if (this.status === 'failed' && transcriber.remark)
      throw new CoppiceError(`${name} says: ${readableError(transcriber.remark)}`);
    yield* transcriber.tellRemark();
    const used = usageOf(usage, session.takeCost());
    if (prompt ?? used ?? transcriber.hasText) yield* transcriber.endReply(used);
    yield* this.steering.atEnd(stopReason === 'end_turn');
    if (Object.hasOwn(EARLY_ENDS, stopReason))
      yield { type: 'notice', text: `${name} ${EARLY_ENDS[stopReason]}.` };
  }

  private async *untilOver(prompt: acp.ContentBlock[] | undefined): AsyncGenerator<AgentEvent, PromptResult> {
    const { session, task } = this;
    const { connection } = session;
    task.signal.throwIfAborted();
    const news = new Readable({ objectMode: true, read: () => undefined });
    const ticker = setInterval(() => news.push({ type: 'tick' }), TICK_MS);
    let deadline: NodeJS.Timeout | undefined;
    const stop = (): void => {
      connection.cancel(session.id);
      deadline = setTimeout(() => void connection.end(), prompt ? this.timeouts.stopMs : 0);
    };
    task.signal.addEventListener('abort', stop);
    session.listen((item) => news.push(this.noted(item)));

    let comeToRest = (): void => undefined;
    const answer = prompt
      ? connection.request('session/prompt', { sessionId: session.id, prompt }, promptResult)
      : new Promise<PromptResult>((resolve, reject) => {
          comeToRest = () => resolve({ stopReason: 'end_turn' });
          void connection.ended.then(reject);
        });
    let isOver = false;
    const over = Promise.allSettled([answer]).then(() => {
      isOver = true;
      session.listen(undefined);
      clearInterval(ticker);
      clearTimeout(deadline);
      task.signal.removeEventListener('abort', stop);
      news.push(null);
    });
    try {
      for await (const item of news as AsyncIterable<News | { type: 'tick' }>) {
        yield* item.type === 'tick' ? this.whileQuiet() : this.eventsOf(item);
        if (this.isAtRest && news.readableLength === 0) comeToRest();
      }
    } finally {
      // Nobody listens any more, as when the journal cannot be written, so it must not work on.
      if (!isOver) await connection.end();
      await over;
    }
    yield* this.transcriber.tellCalls();
    return answer;
  }

  private get isAtRest(): boolean {
    if (this.status !== undefined) return this.status !== 'working';
    return !this.isWaiting && Date.now() - this.heardAt > OVER_AFTER_MS;
  }

  private get isWaiting(): boolean {
    return this.transcriber.isWaitingForCall || this.questions > 0;
  }

  private get garbage(): string {
    const { program, connection } = this.session;
    return `${program.name} wrote “${connection.garbage}”, which is not the Agent Client Protocol.`;
  }

  /** Times are taken as news arrives, since the journal may lag behind. */
  private noted(news: News): News {
    this.heardAt = Date.now();
    if (news.type === 'question' && 'toolCall' in news.about)
      this.starts.set(news.about.toolCall.toolCallId, Infinity);
    const update = news.type === 'update' ? news.update : undefined;
    if (update?.sessionUpdate === 'tool_call' && !this.starts.has(update.toolCallId))
      this.starts.set(update.toolCallId, this.heardAt);
    return news;
  }

  private *eventsOf(news: News): Generator<AgentEvent, void> {
    const { transcriber, steering, starts } = this;
    switch (news.type) {
      case 'update':
        if (isWork(news)) this.progress = undefined;
        if (isWork(news) && !this.isWaiting) yield* transcriber.between([...steering.heard()]);
        for (const event of transcriber.eventsOf(news.update)) {
          if (event.type === 'result') {
            starts.set(event.callId, Infinity);
            steering.afterResult(event.callId);
          }
          yield event.type === 'result'
            ? { ...event, otherCallBegan: () => Math.min(...starts.values()) }
            : event;
        }
        return;
      case 'question':
        return yield* this.ask(news);
      case 'options':
        yield news;
        return;
      case 'remark':
        return yield* transcriber.hold(news.text);
      case 'retrying': {
        const cause = news.cause ? ` (${readableError(news.cause)})` : '';
        return yield* this.report(`${this.session.program.name}’s request failed${cause}. It is retrying.`);
      }
      default:
        this.status = news.type;
    }
  }

  /** Other calls go on meanwhile. */
  private *ask({ about, answer, signal }: Asking): Generator<AgentEvent, void> {
    const { transcriber } = this;
    const call = 'toolCall' in about ? transcriber.note(about.toolCall) : undefined;
    yield* transcriber.tellCalls((it) => (call ? it === call : it.hasInput));
    const request =
      'toolCall' in about
        ? withChoices(transcriber.note(about.toolCall).asQuestion, about.options)
        : requestOfForm(about);
    this.questions++;
    void this.task
      .approve(request, signal)
      .catch(() => undefined)
      .then((verdict) => {
        this.questions--;
        this.heardAt = Date.now();
        if (call && verdict?.isAllowed) this.starts.set(call.id, this.heardAt);
        else if (call && verdict) call.isRefused = true;
        if (verdict?.reason) this.steering.noteReason(call?.id ?? crypto.randomUUID(), verdict.reason);
        answer(verdict);
      });
  }

  private *whileQuiet(): Generator<AgentEvent, void> {
    const { transcriber, session } = this;
    const ms = Date.now() - this.heardAt;
    // Claude Code does not say when a call starts.
    if (ms >= TICK_MS) yield* transcriber.tellCalls((call) => call.hasInput);
    if (ms >= OVER_AFTER_MS && this.status !== 'failed') yield* transcriber.tellRemark();
    if (ms < this.timeouts.silenceMs || this.isWaiting) return;
    const time = count(Math.max(1, Math.floor(ms / 60_000)), 'minute');
    const cause = session.connection.garbage === undefined ? '' : `${this.garbage} `;
    yield* this.report(
      `${cause}${session.program.name} has sent nothing for ${time}. If it hangs, stop it and retry.`,
    );
  }

  private *report(text: string): Generator<AgentEvent, void> {
    if (text !== this.progress) yield { type: 'progress', text };
    this.progress = text;
  }
}

function usageOf(used: z.infer<typeof usage> | undefined, cost: number): Usage | undefined {
  if (!used && cost <= 0) return undefined;
  const input = used ? used.inputTokens + used.cachedReadTokens + used.cachedWriteTokens : 0;
  return { input, output: used?.outputTokens ?? 0, cost: cost > 0 ? cost : undefined };
}
