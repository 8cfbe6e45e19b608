// From the protocol's updates to a run's events. A call is told of piecemeal, and is journalled once it is known.
import type * as acp from '@agentclientprotocol/sdk';
import type { Usage } from '../../tree/entries';
import type { AgentEvent } from '../agent';
import { Call } from './call';

export class Transcriber {
  /** Whether the reply that is open has any. */
  hasText = false;
  /** The program's own words, which wait until it is known that they are not just the error that follows. */
  remark = '';
  private readonly calls = new Map<string, Call>();
  private readonly untold = new Set<Call>();
  private readonly answered = new Set<Call>();
  private messageId: string | undefined;

  constructor(private readonly folder: string) {}

  get isWaitingForCall(): boolean {
    return this.answered.size < this.calls.size;
  }

  *eventsOf(update: acp.SessionUpdate): Generator<AgentEvent, void, void> {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return yield* this.say(update);
      case 'agent_thought_chunk':
        if (update.content.type !== 'text' || !update.content.text) return;
        yield* this.tellCalls((call) => call.hasInput);
        return yield { type: 'reasoning', text: update.content.text };
      case 'tool_call':
      case 'tool_call_update': {
        const call = this.note(update);
        if (call.hasStarted) yield* this.tellCalls((it) => it === call);
        if (!call.hasEnded || this.answered.has(call)) return;
        this.answered.add(call);
        return yield { type: 'result', callId: call.id, ...call.result };
      }
      case 'plan': {
        const steps = update.entries.map(({ content, status }) => ({ text: content, status }));
        return yield { type: 'plan', steps };
      }
      case 'usage_update':
        if (update.size > 0) yield { type: 'context', tokens: update.used, window: update.size };
        return;
      case 'notice': {
        const text = [update.title, update.description].filter(Boolean).join(': ');
        if (update.severity !== 'info') yield { type: 'notice', text, topic: update.title };
        return;
      }
      default:
    }
  }

  note(update: acp.ToolCallUpdate): Call {
    let call = this.calls.get(update.toolCallId);
    if (!call) {
      call = new Call(update.toolCallId, this.folder);
      this.calls.set(call.id, call);
      this.untold.add(call);
    }
    call.update(update);
    return call;
  }

  /** Ends the reply so far with those of the calls that are not journalled yet. */
  *tellCalls(isKnown: (call: Call) => boolean = () => true): Generator<AgentEvent, void> {
    const calls = [...this.untold].filter(isKnown);
    if (calls.length === 0) return;
    for (const call of calls) this.untold.delete(call);
    yield* this.tellRemark();
    this.hasText = false;
    yield { type: 'reply', toolCalls: calls.map((call) => call.asToolCall) };
  }

  *endReply(usage?: Usage): Generator<AgentEvent, void> {
    this.hasText = false;
    yield { type: 'reply', usage };
  }

  /** Puts events between the reply so far and the next. */
  *between(events: AgentEvent[]): Generator<AgentEvent, void> {
    if (events.length > 0 && this.hasText) yield* this.endReply();
    yield* events;
  }

  *hold(remark: string): Generator<AgentEvent, void> {
    yield* this.tellRemark();
    this.remark = remark;
  }

  *tellRemark(): Generator<AgentEvent, void> {
    const { remark: text } = this;
    this.remark = '';
    this.hasText ||= text !== '';
    if (text) yield { type: 'text', text };
  }

  private *say({ content, messageId }: acp.ContentChunk): Generator<AgentEvent, void> {
    const text = content.type === 'text' ? content.text : 'uri' in content ? (content.uri ?? '') : '';
    if (!text) return;
    yield* this.tellCalls((call) => call.hasInput);
    yield* this.tellRemark();
    if (this.hasText && messageId && this.messageId && messageId !== this.messageId)
      yield { type: 'text', text: '\n\n' };
    this.messageId = messageId ?? undefined;
    this.hasText = true;
    yield { type: 'text', text };
  }
}
