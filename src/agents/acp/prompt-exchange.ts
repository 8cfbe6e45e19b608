// One prompt to a live session, until the agent has answered it, has been stopped, or is gone.
import { Readable } from 'node:stream';
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Usage } from '../../tree/entries';
import { count } from '../../tree/text';
import type { AgentEvent, Task } from '../agent';
import { type LiveSession, NOT_ANSWERED } from './live-session';
import { Transcriber } from './transcriber';

const TICK_MS = 250;

const tokens = z.number().catch(0);
const usage = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cachedReadTokens: tokens,
  cachedWriteTokens: tokens,
});
const promptResult = z.object({ stopReason: z.string(), usage: usage.optional().catch(undefined) });

const EARLY_ENDS: Record<string, string> = {
  max_tokens: 'stopped at its limit on tokens',
  max_turn_requests: 'stopped at its limit on requests for one prompt',
  refusal: 'refused to go on',
};

type News =
  | { type: 'update'; update: acp.SessionUpdate }
  | {
      type: 'question';
      request: acp.RequestPermissionRequest;
      answer(it: acp.RequestPermissionResponse): void;
    }
  | { type: 'tick' };

export interface TurnTimeouts {
  /** For the agent to heed Stop, before it is ended. */
  stopMs: number;
  /** A model may think for long, so silence is only told of. */
  silenceMs: number;
}

export class PromptExchange {
  readonly transcriber: Transcriber;
  private readonly news = new Readable({ objectMode: true, read: () => undefined });
  private heardAt = Date.now();
  /** By call, the earliest that it may have begun to run. It is Infinity while the call waits to be allowed, and after its result. */
  private readonly starts = new Map<string, number>();
  private toldOfSilence: string | undefined;

  constructor(
    private readonly session: LiveSession,
    private readonly task: Pick<Task, 'approve' | 'signal'>,
    private readonly timeouts: TurnTimeouts,
  ) {
    this.transcriber = new Transcriber(session.cwd);
  }

  async *play(prompt: acp.ContentBlock[]): AsyncGenerator<AgentEvent, void> {
    const { session, news, task } = this;
    const { connection, cost: costBefore, program } = session;
    task.signal.throwIfAborted();
    session.isUnused = false;
    connection.garbage = undefined;
    session.listener = {
      onUpdate: ({ update }) => this.hear({ type: 'update', update }),
      onPermission: (request) => new Promise((answer) => this.hear({ type: 'question', request, answer })),
    };
    const ticker = setInterval(() => news.push({ type: 'tick' }), TICK_MS);
    let deadline: NodeJS.Timeout | undefined;
    const stop = (): void => {
      connection.cancel(session.id);
      deadline = setTimeout(() => void connection.end(), this.timeouts.stopMs);
    };
    task.signal.addEventListener('abort', stop);

    const answer = connection.request('session/prompt', { sessionId: session.id, prompt }, promptResult);
    const over = Promise.allSettled([answer]).then(() => {
      session.listener = undefined;
      clearInterval(ticker);
      clearTimeout(deadline);
      task.signal.removeEventListener('abort', stop);
      news.push(null);
    });
    try {
      for await (const item of news as AsyncIterable<News>) yield* this.eventsOf(item);
    } finally {
      // Nobody listens any more, as when the journal cannot be written, so it must not work on.
      if (session.listener) await connection.end();
      await over;
    }

    yield* this.transcriber.tellCalls();
    const { stopReason, usage } = await answer;
    if (stopReason !== 'end_turn') task.signal.throwIfAborted();
    yield { type: 'reply', usage: usageOf(usage, session.cost - costBefore) };
    if (Object.hasOwn(EARLY_ENDS, stopReason))
      yield { type: 'notice', text: `${program.name} ${EARLY_ENDS[stopReason]}.` };
    if (connection.garbage !== undefined)
      yield {
        type: 'notice',
        topic: 'garbage',
        text: `${this.garbage} Part of the reply may be missing; if so, retry, or update the agent.`,
      };
  }

  private get garbage(): string {
    const { program, connection } = this.session;
    return `${program.name} wrote “${connection.garbage}”, which is not the Agent Client Protocol.`;
  }

  private hear(news: News): void {
    this.heardAt = Date.now();
    if (news.type === 'question') this.starts.set(news.request.toolCall.toolCallId, Infinity);
    if (
      news.type === 'update' &&
      news.update.sessionUpdate === 'tool_call' &&
      !this.starts.has(news.update.toolCallId)
    )
      this.starts.set(news.update.toolCallId, this.heardAt);
    this.news.push(news);
  }

  private *eventsOf(news: News): Generator<AgentEvent, void> {
    const { transcriber } = this;
    if (news.type === 'update') {
      for (const event of transcriber.eventsOf(news.update)) {
        if (event.type === 'result') this.starts.set(event.callId, Infinity);
        yield event.type === 'result'
          ? { ...event, otherCallBegan: () => Math.min(...this.starts.values()) }
          : event;
      }
      return;
    }
    if (news.type === 'tick') return yield* this.whileQuiet(Date.now() - this.heardAt);

    const { toolCall, options } = news.request;
    const call = transcriber.note(toolCall);
    yield* transcriber.tellCalls((it) => it === call);
    // Other calls go on meanwhile.
    void this.task.approve(call.asQuestion).then(
      (isAllowed) => {
        if (isAllowed) this.starts.set(call.id, Date.now());
        news.answer(responseFor(isAllowed, options));
      },
      () => news.answer(NOT_ANSWERED),
    );
  }

  private *whileQuiet(ms: number): Generator<AgentEvent, void> {
    const { transcriber, session } = this;
    // Claude Code does not say when a call starts.
    if (ms >= TICK_MS) yield* transcriber.tellCalls((call) => call.hasInput);
    if (ms < this.timeouts.silenceMs || transcriber.isWaitingForCall) return;
    const time = count(Math.max(1, Math.floor(ms / 60_000)), 'minute');
    const cause = session.connection.garbage === undefined ? '' : `${this.garbage} `;
    const text = `${cause}${session.program.name} has sent nothing for ${time}. If it hangs, stop it and retry.`;
    if (text !== this.toldOfSilence) yield { type: 'progress', text };
    this.toldOfSilence = text;
  }
}

/** A lasting answer would be written to the agent's settings, so it is the last resort, and never for a yes. */
function responseFor(isAllowed: boolean, options: acp.PermissionOption[]): acp.RequestPermissionResponse {
  const kinds = isAllowed ? ['allow_once'] : ['reject_once', 'reject_always'];
  const [option] = kinds.flatMap((kind) => options.filter((it) => it.kind === kind));
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : NOT_ANSWERED;
}

function usageOf(used: z.infer<typeof usage> | undefined, cost: number): Usage | undefined {
  if (!used && cost <= 0) return undefined;
  const input = used ? used.inputTokens + used.cachedReadTokens + used.cachedWriteTokens : 0;
  return { input, output: used?.outputTokens ?? 0, cost: cost > 0 ? cost : undefined };
}
