// Tasks of Cline and Roo Code: a bare array of messages, or in newer Cline a document that holds one.
import { basename } from 'node:path';
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';
import { joinTexts, readBlocks } from '../common/blocks';
import { fieldsOf, items, sidecar } from '../common/documents';
import { fits, kindOf, maybe, maybeText, maybeTime } from '../common/schemas';
import { replySteps } from '../common/steps';
import { fingerprint, type Step, Thread, unread } from '../common/thread';
import { dollars, tokens, usageOf } from '../common/usage';
import type { ForeignConversation, ForeignEntry, ImportEvent, Reader } from '../reader';
import { replyDetails } from './assistant-message';
import { type HiddenRange, hiddenRanges } from './hidden-ranges';
import { isWrapped, userSteps } from './user-message';

/** Newer Cline's input includes cached tokens, and that of a classic task does not. */
const metrics = z
  .object({
    inputTokens: tokens,
    outputTokens: tokens,
    tokens: z
      .object({ prompt: tokens, completion: tokens, cached: tokens })
      .catch({ prompt: 0, completion: 0, cached: 0 }),
    cost: dollars,
  })
  .transform(({ inputTokens, outputTokens, tokens: classic, cost }) =>
    usageOf(inputTokens + classic.prompt + classic.cached, outputTokens + classic.completion, cost),
  );

const message = z.object({
  role: z.enum(['user', 'assistant']),
  content: z.union([z.string(), items]),
  id: maybeText,
  ts: maybeTime,
  modelInfo: maybe(z.object({ id: maybeText, modelId: maybeText })),
  metrics: maybe(metrics),
  reasoning_content: maybeText,
  isSummary: maybe(z.boolean()),
  isTruncationMarker: maybe(z.boolean()),
});

/** Many programs save a bare list of messages in OpenAI's style, whose calls would be lost here. */
const openAiStyle = z.union([
  z.object({ tool_calls: items.min(1) }),
  z.object({ role: z.literal(['tool', 'function']) }),
]);

const classicTask = z.tuple([message], z.unknown());
export const session = z.object({ version: z.number(), sessionId: z.string(), messages: items });
export const manifest = z.object({ cwd: maybeText, started_at: maybeTime });

const HIDDEN_NOTE = '(Cline left out the messages that came next, to fit the context.)';
const WORKING_FOLDER = /^# Current Work(?:ing|space) Directory \((.+)\) Files/m;

export const clineReader: Reader = {
  agent: 'cline',
  recognises: ({ document }) => fits(classicTask, document) || fits(session, document),

  async *read(file) {
    const { document } = await file.sample();
    if (Array.isArray(document)) {
      const { ranges, warnings } = await hiddenRanges(file);
      const task = new Task(ranges);
      for await (const { value, path } of file.values('$.*')) {
        if (path[0] === 0) yield { type: 'conversation', ...classicIdentity(value) };
        yield* task.add(value, true);
      }
      yield* task.hide(Infinity);
      for (const message of warnings) yield { type: 'warning', message };
      return;
    }
    const { sessionId: id, messages } = session.parse(
      await fieldsOf(file, 'version', 'sessionId', 'messages.*'),
    );
    const about = await sidecar(file, manifestName(file.path), manifest);
    yield { type: 'conversation', id, time: about?.started_at, workspace: about?.cwd };
    const task = new Task();
    for (const value of messages) yield* task.add(value, false);
  },
};

export const manifestName = (path: string): string => basename(path).replace(/\.messages\.json$/, '.json');

/** A classic task has no id in its file, but its first message holds the time and place where it began. */
export function classicIdentity(first: unknown): ForeignConversation {
  const { content, ts } = message.parse(first);
  const { texts } = readBlocks(content);
  return { id: fingerprint(texts, ts), time: ts, workspace: WORKING_FOLDER.exec(texts.join('\n'))?.[1] };
}

export function firstPrompt(first: unknown): string | undefined {
  const content = readBlocks(message.safeParse(first).data?.content);
  return userSteps(content, '', isWrapped(content)).find((step) => step.type === 'prompt')?.text;
}

class Task {
  private readonly thread = new Thread();
  private opening: { wrapsPrompts: boolean; prompt: string | undefined } | undefined;
  private replies = 0;
  /** For each message so far: its first entry, and for the opening ones their words. */
  private readonly messages: { firstId?: string; text?: string }[] = [];

  constructor(private ranges: HiddenRange[] = []) {}

  *add(value: unknown, isClassic: boolean): Generator<ImportEvent> {
    const index = this.messages.length;
    yield* this.hide(index);
    const entries: ForeignEntry[] = [];
    for (const event of this.read(value, isClassic)) {
      if (event.type === 'entry') entries.push(event.entry);
      yield event;
    }
    const isOpening = this.ranges.some(({ first }) => index < first);
    const text = isOpening ? joinTexts(entries.map(({ text }) => text)) : undefined;
    this.messages.push({ firstId: entries[0]?.id, text });
  }

  /** A compaction for each range that was hidden by the time of this message. The opening stays in view. */
  *hide(index: number): Generator<ImportEvent> {
    const due = this.ranges.filter(({ since, last }) => since <= index && last < this.messages.length);
    this.ranges = this.ranges.filter((range) => !due.includes(range));
    for (const { first, last } of due) {
      const text = joinTexts([...this.messages.slice(0, first).map(({ text }) => text), HIDDEN_NOTE]);
      const firstKeptId = this.messages.slice(last + 1).find(({ firstId }) => firstId)?.firstId ?? null;
      yield* this.thread.insert({ type: 'compaction', text, firstKeptId });
    }
  }

  private *read(value: unknown, isClassic: boolean): Generator<ImportEvent> {
    const next = message.safeParse(value).data;
    if (fits(openAiStyle, value)) {
      throw new CoppiceError(
        'The file is a list of Chat Completions messages with tool calls, which Coppice does not read.',
      );
    }
    // Roo Code keeps a provider's encrypted reasoning as an item of its own.
    if (!next) return yield* kindOf(value) === 'reasoning' ? [] : [unread(`${kindOf(value)} item`)];
    this.opening ??= {
      wrapsPrompts: isClassic && isWrapped(readBlocks(next.content)),
      prompt: firstPrompt(value),
    };
    yield* this.thread.add(next.id ?? '', this.stepsOf(next, this.opening), {
      time: next.ts,
      usage: next.metrics,
    });
  }

  private stepsOf(
    next: z.infer<typeof message>,
    { wrapsPrompts, prompt }: NonNullable<Task['opening']>,
  ): Step[] {
    const content = readBlocks(next.content);
    if (next.isSummary || next.isTruncationMarker) {
      // Truncation keeps the task's first message in view.
      const text = joinTexts([next.isSummary ? undefined : prompt, ...content.texts]);
      return [{ type: 'compaction', text, firstKeptId: null }];
    }
    if (next.role === 'user') return userSteps(content, `call-${this.replies}`, wrapsPrompts);
    content.reasoning ??= next.reasoning_content;
    const details = replyDetails(content, `call-${++this.replies}`, wrapsPrompts);
    return replySteps(content, { ...details, model: next.modelInfo?.id ?? next.modelInfo?.modelId });
  }
}
