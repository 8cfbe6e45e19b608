// From a path to the messages that a model receives. Whatever the path, a provider accepts the result.
import type { Attachment, Body, ConversationEntry, ConversationHead, ToolCall } from './entries';
import { parseObject } from './json';

export type Message<File = Attachment> =
  | { role: 'user'; text: string; attachments: File[] }
  | { role: 'assistant'; text: string; toolCalls: ToolCall[] }
  | { role: 'tool'; text: string; callId: string };

/** The kinds that every provider accepts. */
export const isImage = (mime: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mime);

const NO_RESULT = 'This call was interrupted before it gave a result.';
/** What the strictest providers accept. */
const LONGEST_CALL_ID = 40;
const LONGEST_NAME = 64;
export const SUMMARY_INTRODUCTIONS = {
  compaction: 'The earlier part of this conversation, summarised:',
  branch_summary: 'Another branch of this conversation was tried and left. Its summary:',
};

/**
 * The entries that the model sees, oldest first: the latest compaction, what it keeps, and what follows.
 * It stops reading the path at the first kept entry.
 */
export function selectContext<T extends ConversationHead>(newestFirst: Iterable<T>): T[] {
  const selected: T[] = [];
  let compaction: { head: T; firstKeptId: string | null; after: number } | undefined;
  let foundKept = false;
  for (const head of newestFirst) {
    if (head.type !== 'compaction') selected.push(head);
    else if (!compaction && head.preview) {
      compaction = { head, firstKeptId: head.firstKeptId, after: selected.length };
    }
    foundKept = compaction?.firstKeptId === head.id;
    if (foundKept || compaction?.firstKeptId === null) break;
  }
  if (compaction) {
    if (!foundKept) selected.length = compaction.after;
    selected.push(compaction.head);
  }
  return selected.reverse();
}

/** Takes entries as `selectContext` gives them. */
export function toMessages(entries: readonly ConversationEntry[]): Message[] {
  const transcript = new Transcript();
  for (const entry of entries) {
    const { type, body } = entry;
    const { text, attachments, source } = body;
    if (type === 'reply') {
      // A model that sees another agent's calls as calls will try tools that it does not have.
      if (source) transcript.assistant(paragraphs(text, ...(body.toolCalls ?? []).map(describeCall)), []);
      else transcript.assistant(text, body.toolCalls ?? []);
    } else if (type === 'tool_result') {
      if (source) transcript.resultAsText(body);
      else transcript.result(body);
    } else if (type === 'compaction' || type === 'branch_summary') {
      if (text.trim()) transcript.user(summaryForModel(entry));
    } else transcript.user(paragraphs(body.notice ?? '', text), attachments);
  }
  return transcript.finish();
}

export function summaryForModel(entry: ConversationEntry): string {
  const { text, notice = '' } = entry.body;
  if (entry.type === 'branch_summary' && entry.transfer) return paragraphs(`[${text}.]`, notice);
  return paragraphs(SUMMARY_INTRODUCTIONS[entry.type === 'compaction' ? entry.type : 'branch_summary'], text);
}

const paragraphs = (...texts: string[]): string => texts.filter((text) => text.trim()).join('\n\n');

export const describeCall = (call: ToolCall): string =>
  `[Called the tool ${call.name} with ${call.arguments}]`;

export const describeResult = ({ text, isError }: Body): string =>
  `[Tool ${isError ? 'error' : 'result'}]\n${text}`;

/** Keeps the rules of a message list while it grows. */
class Transcript {
  private readonly messages: Message[] = [];
  private readonly usedCallIds = new Set<string>();
  private unanswered: { recordedId: string; callId: string }[] = [];
  private resultAttachments: Attachment[] = [];
  private textResults: Message | undefined;

  user(text: string, attachments: Attachment[] = []): void {
    if (!text.trim() && attachments.length === 0) return;
    this.closeCalls();
    this.messages.push({ role: 'user', text: text.toWellFormed(), attachments });
  }

  assistant(text: string, calls: ToolCall[]): void {
    if (!text.trim() && calls.length === 0) return;
    this.closeCalls();
    if (this.messages.length === 0) this.user('(The conversation began with a reply.)');
    const toolCalls = calls.map((call) => this.openCall(call));
    const previous = this.messages.at(-1);
    if (previous?.role === 'assistant') {
      previous.text = paragraphs(previous.text, text.toWellFormed());
      previous.toolCalls = toolCalls;
    } else this.messages.push({ role: 'assistant', text: text.toWellFormed(), toolCalls });
  }

  result({ callId: recordedId, text, attachments = [] }: Body): void {
    const call = this.unanswered.find((call) => call.recordedId === recordedId);
    if (!call) return;
    this.unanswered = this.unanswered.filter((other) => other !== call);
    this.messages.push({
      role: 'tool',
      callId: call.callId,
      text: text.trim() ? text.toWellFormed() : '(no output)',
    });
    this.resultAttachments.push(...attachments);
  }

  /** The results of parallel calls share a message, since a reply is expected between two of the user's. */
  resultAsText(body: Body): void {
    const previous = this.messages.at(-1);
    if (previous?.role === 'user' && previous === this.textResults) {
      previous.text = paragraphs(previous.text, describeResult(body).toWellFormed());
      previous.attachments = [...previous.attachments, ...(body.attachments ?? [])];
    } else this.user(describeResult(body), body.attachments);
    this.textResults = this.messages.at(-1);
  }

  finish(): Message[] {
    this.closeCalls();
    return this.messages;
  }

  private openCall(call: ToolCall): ToolCall {
    // Local servers number their calls afresh in every reply, and providers refuse a repeated id.
    const wanted = identifier(call.id, LONGEST_CALL_ID) || 'call';
    let id = wanted;
    for (let number = this.usedCallIds.size; this.usedCallIds.has(id); number++) {
      id = `${wanted.slice(0, LONGEST_CALL_ID - 1 - String(number).length)}_${number}`;
    }
    this.usedCallIds.add(id);
    this.unanswered.push({ recordedId: call.id, callId: id });
    const input = parseObject(call.arguments) ? wellFormedJson(call.arguments) : '{}';
    return { id, name: identifier(call.name, LONGEST_NAME) || 'unnamed', arguments: input };
  }

  private closeCalls(): void {
    for (const { callId } of this.unanswered) this.messages.push({ role: 'tool', callId, text: NO_RESULT });
    this.unanswered = [];
    // A tool message holds text alone, so a result's images follow it.
    const attachments = this.resultAttachments.splice(0);
    if (attachments.length > 0) this.messages.push({ role: 'user', text: 'From the tools:', attachments });
  }
}

const identifier = (text: string, length: number): string => text.slice(0, length).replace(/[^\w-]/g, '_');

/** Half a character may also be spelled as an escape, which comes to life when a provider parses it. */
const wellFormedJson = (json: string): string =>
  json
    .toWellFormed()
    .replace(/\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)/gi, (escape, half) => (half ? '\\ufffd' : escape));
