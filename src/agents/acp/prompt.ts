// What an agent is sent: the prompt, and where Coppice cannot write its sessions, the path as text.
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { type PlainMessage, plainMessagesOf } from '../../formats/hand-back/plain';
import type { Blobs } from '../../store/blobs';
import type { Body, ConversationEntry } from '../../tree/entries';
import { SHADOWED } from './commands';

export type Said = Pick<PlainMessage, 'text' | 'images'>;

const TAGS = { prompt: 'user', reply: 'assistant', note: 'context', compaction: 'summary' };

const plain = (entry: ConversationEntry, blobs: Blobs): Promise<PlainMessage[]> =>
  plainMessagesOf(entry, { blob: (hash) => blobs.find(hash) });

export const saidIn = ({ text, attachments }: Body, blobs: Blobs): Promise<Said[]> =>
  plain({ type: 'prompt', id: 'said', parentId: null, time: 0, body: { text, attachments } }, blobs);

export async function promptIn({ body }: ConversationEntry, blobs: Blobs): Promise<Said[]> {
  const { notice } = body;
  const text = body.text.replace(SHADOWED, '/');
  const prompt = await saidIn({ ...body, text }, blobs);
  const told = notice ? [{ text: notice, images: [] }] : [];
  // An agent knows its commands only at the very start.
  return text.startsWith('/') ? [...prompt, ...told] : [...told, ...prompt];
}

export async function pathAsText(entries: ConversationEntry[], blobs: Blobs): Promise<Said> {
  const messages: PlainMessage[] = [];
  for (const entry of entries) messages.push(...(await plain(entry, blobs)));
  const lines = messages.map(({ type, text }) => `<${TAGS[type]}>\n${text}\n</${TAGS[type]}>`);
  return {
    text: `Our conversation so far, in which you are the assistant:\n\n<conversation>\n${lines.join('\n')}\n</conversation>\n\nGo on from there. The next message follows.`,
    images: messages.flatMap(({ images }) => images),
  };
}

/** Adapters join text blocks in ways of their own, so there is just one. */
export function blocksOf(said: Said[], takesImages: boolean): ContentBlock[] {
  const images = said.flatMap((it) => it.images);
  const missing = takesImages ? [] : images.map(() => '[An image was left out here.]');
  const text = [...said.map((it) => it.text), ...missing].filter(Boolean).join('\n\n');
  return [
    ...(text ? [{ type: 'text' as const, text }] : []),
    ...(takesImages ? images : []).map(({ mime, base64 }) => ({
      type: 'image' as const,
      mimeType: mime,
      data: base64,
    })),
  ];
}
