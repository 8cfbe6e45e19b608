// What is attached to a prompt in the editor's chat.
import * as vscode from 'vscode';
import type { Blobs } from '../../store/blobs';
import { type Attachment, attachment } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { parseJson } from '../../tree/json';
import { type Content, contentAt, nameOf, storeAttachment, textContent } from '../attachments';
import { REQUEST_TAG, STORED_ATTACHMENT } from './history';

/** The editor attaches instruction files by itself. Coppice reads the workspace's own. */
const INSTRUCTION_REFERENCE = /^vscode\.(prompt\.instructions|instructions|customizations)/;

export async function attachmentsOf({ references }: vscode.ChatRequest, blobs: Blobs): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const reference of references.toReversed()) {
    const { id, value } = reference;
    if (id === REQUEST_TAG || INSTRUCTION_REFERENCE.test(id)) continue;
    if (id.startsWith(STORED_ATTACHMENT)) {
      attachments.push(attachment.parse(parseJson(String(value))));
      continue;
    }
    const content = await contentOf(reference).catch((error: unknown) => {
      const name =
        value instanceof vscode.Uri || value instanceof vscode.Location ? nameOf(value) : 'An attachment';
      throw new CoppiceError(`${name} cannot be attached (${causeOf(error)}), so nothing was sent.`);
    });
    if (content) attachments.push(await storeAttachment(blobs, content));
  }
  return attachments;
}

async function contentOf({
  value,
  modelDescription,
}: vscode.ChatPromptReference): Promise<Content | undefined> {
  if (typeof value === 'string') return textContent(modelDescription ?? 'An attachment', value);
  if (value instanceof vscode.Uri || value instanceof vscode.Location) return contentAt(value);
  return isPasted(value)
    ? { name: 'Pasted image', mime: value.mimeType, bytes: await value.data() }
    : undefined;
}

/** The editor hands over a pasted image in a class that the stable typings lack. */
function isPasted(value: unknown): value is { mimeType: string; data(): Thenable<Uint8Array> } {
  return (
    typeof value === 'object' &&
    value !== null &&
    'mimeType' in value &&
    'data' in value &&
    typeof value.data === 'function'
  );
}
