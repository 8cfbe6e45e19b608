// Entries as messages that any agent takes. Only a prompt becomes something that the user said.
import {
  describeCall,
  describeResult,
  isImage,
  SUMMARY_INTRODUCTIONS,
  summaryForModel,
} from '../../tree/context';
import type { Body, ConversationEntry } from '../../tree/entries';
import { joinTexts } from '../common/blocks';
import type { Branch } from '../writer';
import { lostAttachment } from './native';
import { asNote, IMAGES_NOTE } from './notes';

export interface Image {
  mime: string;
  base64: string;
}

export interface PlainMessage {
  /** A note and a compaction reach the model from the user's side, but are marked as the agent marks its own. */
  type: 'prompt' | 'reply' | 'note' | 'compaction';
  text: string;
  images: Image[];
}

export const note = (text: string, images: Image[] = []): PlainMessage => ({
  type: 'note',
  text: asNote(text),
  images,
});

export async function plainMessagesOf(
  entry: ConversationEntry,
  branch: Pick<Branch, 'blob'>,
): Promise<PlainMessage[]> {
  const { type, body } = entry;
  const { texts, images } = await attachmentsOf(body, branch);
  const text = (...parts: string[]): string => joinTexts([...parts, ...texts]).toWellFormed();
  switch (type) {
    case 'prompt':
      return [
        { type, text: text(body.notice ?? '', body.text) || (images.length > 0 ? '' : '(Empty.)'), images },
      ];
    case 'reply':
    case 'tool_result': {
      const said =
        type === 'reply'
          ? text(body.text, ...(body.toolCalls ?? []).map(describeCall))
          : text(describeResult(body));
      // No provider takes an image from the model's side.
      return [
        ...(said ? [{ type: 'reply' as const, text: said, images: [] }] : []),
        ...(images.length > 0 ? [note(IMAGES_NOTE, images)] : []),
      ];
    }
    case 'note':
      return [note(text(body.text), images)];
    case 'branch_summary':
      return [note(summaryForModel(entry))];
    case 'compaction':
      return [{ type, text: text(body.text), images: [] }];
  }
}

/** For agents that give a summary to the model as it is. */
export const introduced = (summary: string): string => joinTexts([SUMMARY_INTRODUCTIONS.compaction, summary]);

async function attachmentsOf(
  { attachments = [] }: Body,
  branch: Pick<Branch, 'blob'>,
): Promise<{ texts: string[]; images: Image[] }> {
  const texts: string[] = [];
  const images: Image[] = [];
  for (const { name, mime, blob } of attachments) {
    const bytes = await branch.blob(blob);
    if (!bytes) texts.push(lostAttachment(name));
    else if (isImage(mime)) images.push({ mime, base64: Buffer.from(bytes).toString('base64') });
    else if (mime.startsWith('text/')) texts.push(`[Attached: ${name}]\n${Buffer.from(bytes).toString()}`);
    else texts.push(`[Attached, but not included here: ${name}]`);
  }
  return { texts, images };
}
