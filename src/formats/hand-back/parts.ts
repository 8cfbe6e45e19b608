// What every writer starts from: a branch cut into the agent's own records and plain messages.
import { isImage, selectContext, toMessages } from '../../tree/context';
import type { Attachment, ConversationEntry } from '../../tree/entries';
import type { Branch, Writer } from '../writer';
import { describeConversions } from './conversions';
import { nativeRecordsOf } from './native';

export interface Image {
  mime: string;
  base64: string;
}

export interface PlainMessage {
  type: 'user' | 'assistant';
  text: string;
  images: Image[];
}

export interface NativeEntry {
  type: 'native';
  entry: ConversationEntry;
  records: unknown[];
}

export type Part = PlainMessage | NativeEntry;

export async function partsOf(
  branch: Branch,
  { agent, name }: Pick<Writer, 'agent' | 'name'>,
): Promise<{ parts: Part[]; conversions: string[] }> {
  const isNative = ({ body: { source } }: ConversationEntry): boolean =>
    source?.agent === agent && source.native !== undefined;

  // The agent applies its own compactions. Any other is applied here.
  const compaction = branch.entries.findLast(
    (entry) => entry.type === 'compaction' && (entry.body.text.trim() || isNative(entry)),
  );
  const entries =
    compaction && !isNative(compaction)
      ? selectContext(branch.entries.toReversed())
      : branch.entries.filter((entry) => entry.type !== 'compaction' || isNative(entry));

  const parts: Part[] = [];
  let foreign: ConversationEntry[] = [];
  const convert = async (): Promise<void> => {
    for (const message of await plainMessages(foreign, branch, parts.length > 0)) parts.push(message);
    foreign = [];
  };
  for (const entry of entries) {
    if (!isNative(entry)) foreign.push(entry);
    else {
      await convert();
      parts.push({ type: 'native', entry, records: await nativeRecordsOf(entry, branch) });
    }
  }
  await convert();

  const converted = entries.filter((entry) => !isNative(entry));
  return { parts, conversions: describeConversions(converted, name) };
}

/** Stands for the records before a run of entries, so that the run may open with a reply. */
const EARLIER: ConversationEntry = {
  type: 'note',
  id: 'earlier',
  parentId: null,
  time: 0,
  body: { text: '…' },
};

async function plainMessages(
  entries: ConversationEntry[],
  branch: Branch,
  continues: boolean,
): Promise<PlainMessage[]> {
  // Coppice's own tools are as foreign to the agent as any, and an entry with a source has its calls as text.
  const asForeign = entries.map((entry) => ({
    ...entry,
    body: { source: { agent: 'coppice', id: entry.id }, ...entry.body },
  }));
  const messages = continues ? toMessages([EARLIER, ...asForeign]).slice(1) : toMessages(asForeign);

  const plain: PlainMessage[] = [];
  for (const message of messages) {
    if (message.role === 'user') plain.push(await userMessage(message.text, message.attachments, branch));
    else plain.push({ type: 'assistant', text: message.text, images: [] });
  }
  return plain;
}

async function userMessage(text: string, attachments: Attachment[], branch: Branch): Promise<PlainMessage> {
  const paragraphs = text.trim() ? [text] : [];
  const images: Image[] = [];
  for (const { name, mime, blob } of attachments) {
    const read = async (): Promise<Buffer> => Buffer.from(await branch.blob(blob));
    if (isImage(mime)) images.push({ mime, base64: (await read()).toString('base64') });
    else if (mime.startsWith('text/')) paragraphs.push(`[Attached: ${name}]\n${(await read()).toString()}`);
    else paragraphs.push(`[Attached, but not included here: ${name}]`);
  }
  return { type: 'user', text: paragraphs.join('\n\n'), images };
}
