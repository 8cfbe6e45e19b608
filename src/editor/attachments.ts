// What the user attaches is stored as it is at that moment, so that a branch always rebuilds the same context.
import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import * as vscode from 'vscode';
import { ChangeEmitter } from '../sessions/change-emitter';
import type { Blobs } from '../store/blobs';
import { isImage } from '../tree/context';
import type { Attachment } from '../tree/entries';
import { CoppiceError } from '../tree/errors';
import { LIMITS, megabytes } from '../tree/limits';
import { fileOf } from './diffs';

const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

export interface Content {
  name: string;
  mime: string;
  bytes: Uint8Array;
}

export const textContent = (name: string, text: string): Content => ({
  name,
  mime: 'text/plain',
  bytes: Buffer.from(text),
});

/** A browser calls TypeScript a video, so only its word for an image is believed. */
export function droppedContent(name: string, mime: string, bytes: Buffer): Content {
  if (isImage(mime)) return { name, mime, bytes };
  if (isUtf8(bytes)) return textContent(name, new TextDecoder().decode(bytes));
  throw new CoppiceError(`${name} is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image.`);
}

export async function storeAttachment(blobs: Blobs, { name, mime, bytes }: Content): Promise<Attachment> {
  refuseOversize(name, bytes.length);
  return { name, mime, blob: await blobs.put(bytes) };
}

export function nameOf(source: vscode.Uri | vscode.Location): string {
  if (source instanceof vscode.Uri) return vscode.workspace.asRelativePath(fileOf(source) ?? source);
  const { start, end } = source.range;
  const lines = new Set([
    start.line + 1,
    end.character === 0 && end.line > start.line ? end.line : end.line + 1,
  ]);
  return `${nameOf(source.uri)}:${[...lines].join('-')}`;
}

export async function contentAt(source: vscode.Uri | vscode.Location): Promise<Content> {
  const { fs, openTextDocument } = vscode.workspace;
  const name = nameOf(source);
  if (source instanceof vscode.Location)
    return textContent(name, (await openTextDocument(source.uri)).getText(source.range));
  if (source.scheme === 'file') {
    const { type, size } = await fs.stat(source);
    if (type & vscode.FileType.Directory)
      return textContent(name, (await fs.readDirectory(source)).map(([entry]) => entry).join('\n'));
    refuseOversize(name, size);
  }
  const mime = IMAGE_TYPES[extname(source.path).toLowerCase()];
  return mime
    ? { name, mime, bytes: await fs.readFile(source) }
    : textContent(name, (await openTextDocument(source)).getText());
}

function refuseOversize(name: string, bytes: number): void {
  if (bytes > LIMITS.attachmentBytes)
    throw new CoppiceError(`${name} is larger than the limit of ${megabytes(LIMITS.attachmentBytes)}.`);
}

/** The text last selected in an editor. It outlasts the focus, which the navigator takes. */
export class Selection implements vscode.Disposable {
  readonly changes = new ChangeEmitter();
  private location: vscode.Location | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.take(textEditor)),
    vscode.window.onDidChangeActiveTextEditor((editor) => this.take(editor)),
  );

  constructor() {
    this.take(vscode.window.activeTextEditor);
  }

  get name(): string | undefined {
    return this.location && nameOf(this.location);
  }

  require(): vscode.Location {
    if (this.location) return this.location;
    throw new CoppiceError('Nothing is selected in an editor.');
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private take(editor: vscode.TextEditor | undefined): void {
    if (!editor) return;
    this.location = editor.selection.isEmpty
      ? undefined
      : new vscode.Location(editor.document.uri, editor.selection);
    this.changes.fire();
  }
}
