// What the user attached, stored as it is now, so that the branch always rebuilds the same context.
import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { Attachment } from '../tree/entries';
import { causeOf, CoppiceError } from '../tree/errors';
import { LIMITS, megabytes } from '../tree/limits';
import { REQUEST_MARK } from './anchor';
import { type Job, notify } from './job';

const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};
/** The editor attaches instruction files by itself. Coppice reads the workspace's own. */
const INSTRUCTION_REFERENCE = /^vscode\.(prompt\.instructions|instructions|customizations)/;

interface Content {
  name: string;
  mime: string;
  bytes: Uint8Array;
}

export async function attachmentsOf(job: Job): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const reference of job.request.references.toReversed()) {
    if (reference.id === REQUEST_MARK || INSTRUCTION_REFERENCE.test(reference.id)) continue;
    let content: Content | undefined;
    try {
      content = await contentOf(reference);
      refuseOversize(content?.bytes.length ?? 0);
    } catch (error) {
      notify(job, `${nameOf(reference)} is left out: ${causeOf(error)}`);
      continue;
    }
    if (content)
      attachments.push({
        name: content.name,
        mime: content.mime,
        blob: await job.run.session.blobs.put(content.bytes),
      });
  }
  return attachments;
}

function nameOf({ value, modelDescription }: vscode.ChatPromptReference): string {
  if (value instanceof vscode.Uri) return vscode.workspace.asRelativePath(value);
  if (!(value instanceof vscode.Location)) return modelDescription ?? 'An attachment';
  return `${vscode.workspace.asRelativePath(value.uri)}:${value.range.start.line + 1}-${value.range.end.line + 1}`;
}

async function contentOf(reference: vscode.ChatPromptReference): Promise<Content | undefined> {
  const { value } = reference;
  const name = nameOf(reference);
  const text = (content: string): Content => ({ name, mime: 'text/plain', bytes: Buffer.from(content) });

  if (typeof value === 'string') return text(value);
  if (value instanceof vscode.Location)
    return text((await vscode.workspace.openTextDocument(value.uri)).getText(value.range));
  if (isPasted(value)) return { name: 'Pasted image', mime: value.mimeType, bytes: await value.data() };
  if (!(value instanceof vscode.Uri)) return undefined;

  if (value.scheme === 'file') {
    const { type, size } = await vscode.workspace.fs.stat(value);
    if (type & vscode.FileType.Directory)
      return text((await vscode.workspace.fs.readDirectory(value)).map(([entry]) => entry).join('\n'));
    refuseOversize(size);
  }
  const mime = IMAGE_TYPES[extname(value.path).toLowerCase()];
  if (mime) return { name, mime, bytes: await vscode.workspace.fs.readFile(value) };
  return text((await vscode.workspace.openTextDocument(value)).getText());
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

function refuseOversize(bytes: number): void {
  if (bytes > LIMITS.attachmentBytes)
    throw new CoppiceError(`it is larger than the limit of ${megabytes(LIMITS.attachmentBytes)}.`);
}
