// The one serialiser: what a model is sent, what the navigator shows and what `coppice context` prints.
import type { Blobs } from '../../store/blobs';
import { isImage, toMessages } from '../../tree/context';
import type { Attachment, ConversationEntry, ProviderState, ToolCall } from '../../tree/entries';
import type { Image, Model, ModelMessage } from './model';

type Abilities = Pick<Model, 'name' | 'takesImages' | 'takesTools' | 'needsClosingText'>;

const UNSEEN_IMAGE = '[An image, which this model cannot see.]';
/** Strict chat templates refuse a prompt that follows anything but a reply. */
const NO_REPLY: ModelMessage = { role: 'assistant', text: '(no reply)', toolCalls: [] };
const GO_ON: ModelMessage = { role: 'user', text: 'Go on, using the results above.', attachments: [] };

/** The messages exactly as this model is sent them. */
export async function messagesFor(
  model: Abilities,
  entries: ConversationEntry[],
  blobs: Blobs,
): Promise<ModelMessage[]> {
  const own = model.takesTools ? entries : entries.map(withCallsAsText);
  const messages = withProviderState(await loadMessages(own, blobs), own, model.name);
  const sent = alternating(model.takesImages ? messages : messages.map(withoutImages));
  return model.needsClosingText && sent.at(-1)?.role === 'tool' ? [...sent, GO_ON] : sent;
}

/** The conversation itself, before it is fitted to any model. */
export async function loadMessages(entries: ConversationEntry[], blobs: Blobs): Promise<ModelMessage[]> {
  const messages: ModelMessage[] = [];
  for (const message of toMessages(entries)) {
    if (message.role !== 'user') {
      messages.push(message);
      continue;
    }
    const parts = await Promise.all(message.attachments.map((attachment) => load(blobs, attachment)));
    const texts = [...parts.filter((part) => typeof part === 'string'), message.text];
    const images = parts.filter((part) => typeof part !== 'string');
    messages.push({ role: 'user', text: texts.filter(Boolean).join('\n\n'), attachments: images });
  }
  return messages;
}

export function alternating(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message, index) =>
    message.role === 'user' && index > 0 && messages[index - 1]?.role !== 'assistant'
      ? [NO_REPLY, message]
      : [message],
  );
}

/** One image in the history would make a server refuse every later request to a model that takes none. */
export function withoutImages(message: ModelMessage): ModelMessage {
  if (message.role !== 'user') return message;
  const texts = [message.text, ...message.attachments.map(() => UNSEEN_IMAGE)];
  return { role: 'user', text: texts.filter(Boolean).join('\n\n'), attachments: [] };
}

/** A message as plain text, for people and for summaries. */
export function textOf(message: ModelMessage): string {
  const extras =
    message.role === 'assistant'
      ? message.toolCalls.map((call) => `(calls ${call.name} with ${call.arguments})`)
      : message.role === 'user'
        ? message.attachments.map((image) => `(an image, ${image.mime})`)
        : [];
  return [message.text, ...extras].filter(Boolean).join('\n');
}

export const asTranscript = (messages: ModelMessage[]): string =>
  messages.map((message) => `[${message.role}]\n${textOf(message)}`).join('\n\n');

async function load(blobs: Blobs, { name, mime, blob }: Attachment): Promise<string | Image> {
  const bytes = await blobs.find(blob);
  const label = JSON.stringify(name);
  if (!bytes) return `[The attachment ${label} is no longer stored.]`;
  if (isImage(mime)) return { mime, bytes };
  if (!mime.startsWith('text/')) return `[The attachment ${label} is neither text nor an image.]`;
  return `<attachment name=${label}>\n${bytes.toString()}\n</attachment>`;
}

/** An entry with a source has its calls as text. */
const withCallsAsText = (entry: ConversationEntry): ConversationEntry => ({
  ...entry,
  body: { source: { agent: 'coppice', id: entry.id }, ...entry.body },
});

/** Reasoning state goes back only to the model that made it: any other would refuse it. */
function withProviderState(
  messages: ModelMessage[],
  entries: ConversationEntry[],
  model: string,
): ModelMessage[] {
  const callers = entries.filter(({ body }) => body.toolCalls?.length && !body.source).values();
  return messages.map((message) => {
    if (message.role !== 'assistant' || message.toolCalls.length === 0) return message;
    const caller = callers.next().value;
    if (caller?.type !== 'reply' || caller.model !== model) return message;
    const { providerState, toolCalls = [] } = caller.body;
    return providerState
      ? { ...message, providerState: renumbered(providerState, toolCalls, message.toolCalls) }
      : message;
  });
}

/** A call may be sent under another id than it was recorded with. */
function renumbered(
  { message, calls }: ProviderState,
  recorded: ToolCall[],
  sent: ToolCall[],
): ProviderState {
  const states = sent.map(({ id }, index) => [id, calls[recorded[index]?.id ?? ''] ?? {}] as const);
  return { message, calls: Object.fromEntries(states) };
}
