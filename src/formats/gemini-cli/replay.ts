import type { SubagentStep } from '../../tree/entries';
import { type Checkpoint, History } from '../common/history';
import { fingerprint, skipped } from '../common/thread';
import type { ImportEvent } from '../reader';
import { type Message, messageSteps, promptOf, summaryOf } from './message';

type Events = AsyncGenerator<ImportEvent>;

const contentOf = ({ content, toolCalls }: Message): string => fingerprint(content, toolCalls);

/** Follows a log's changes to its list of messages. Only the latest turn, which still changes, is held. */
export class Replay {
  private readonly history = new History();
  private readonly held = new Map<string, { message: Message; line?: number }>();
  private readonly before = new Map<string, Checkpoint>();
  /** By id, since a prompt may be stated again with other context around it. */
  private readonly likenesses = new Map<string, string>();
  private readonly contents = new Map<string, string>();
  private readonly unanswered = new Set<string>();

  constructor(private readonly subagentsOf: (message: Message) => Promise<Map<string, SubagentStep[]>>) {}

  async *put(message: Message, line?: number): Events {
    if (!this.before.has(message.id)) yield* this.hold(message, line);
    else if (this.contents.get(message.id) !== contentOf(message)) yield skipped('later change to a message');
  }

  async *rewindTo(id: string): Events {
    yield* this.flush();
    this.history.rewind(this.before.get(id) ?? { leafId: null, turns: 0 });
  }

  async *replaceAll(messages: Message[], line?: number): Events {
    yield* this.flush();
    const summary = messages.findLast(summaryOf);
    const kept = summary ? messages.slice(messages.indexOf(summary) + 1) : messages;
    const prompts = kept.filter((message) => promptOf(message) !== undefined);
    const stated = prompts.map((prompt) => this.likenessOf(prompt));

    const marks = yield* this.history.restate(summary && summaryOf(summary), stated, summary?.timestamp);
    // Kept turns come under new ids, which a later rewind may name.
    marks.forEach((mark, index) => this.before.set(prompts[index]?.id ?? '', mark));
    const firstNew = prompts[marks.length];
    for (const message of firstNew ? kept.slice(kept.indexOf(firstNew)) : []) yield* this.hold(message, line);
  }

  async *finish(): Events {
    yield* this.flush();
    yield { type: 'leaf', id: this.history.thread.leafId };
  }

  private likenessOf(prompt: Message): string {
    const likeness = this.likenesses.get(prompt.id) ?? fingerprint(promptOf(prompt));
    this.likenesses.set(prompt.id, likeness);
    return likeness;
  }

  private async *hold(message: Message, line?: number): Events {
    if (!this.held.has(message.id) && promptOf(message) !== undefined) yield* this.flush();
    this.held.set(message.id, { message, line });
  }

  private async *flush(): Events {
    for (const [id, { message, line }] of this.held) {
      this.before.set(id, this.history.mark());
      const steps = messageSteps(message, await this.subagentsOf(message), this.unanswered);
      for (const call of message.toolCalls) if (call.result.length === 0) this.unanswered.add(call.id);
      this.contents.set(id, contentOf(message));
      const place = { time: message.timestamp, line, usage: message.tokens };
      if (promptOf(message) === undefined) yield* this.history.thread.add(id, steps, place);
      else yield* this.history.openTurn(this.likenessOf(message), id, steps, place);
    }
    this.held.clear();
  }
}
