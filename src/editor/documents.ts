// The user's files as the editor has them: in its encodings, and with its unsaved changes.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import { type Documents, UTF8_FILES } from '../agents/builtin/tools/documents';
import { sameFolder } from '../sessions/listing';

/** The editor's unsaved version of a file, under whatever name it was opened. */
export async function unsavedDocument(path: string): Promise<vscode.TextDocument | undefined> {
  const absolute = await realpath(path).catch(() => path);
  for (const document of vscode.workspace.textDocuments) {
    if (!document.isDirty || document.uri.scheme !== 'file') continue;
    const { fsPath } = document.uri;
    if (sameFolder(await realpath(fsPath).catch(() => fsPath), absolute)) return document;
  }
  return undefined;
}

const EDITOR_ENCODINGS: Omit<Documents, 'unsaved'> = {
  decode: async (bytes, { absolute }) => vscode.workspace.decode(bytes, { uri: vscode.Uri.file(absolute) }),

  async codecOf({ absolute }) {
    const uri = vscode.Uri.file(absolute);
    const encoding = existsSync(absolute)
      ? (await vscode.workspace.openTextDocument(uri)).encoding
      : undefined;
    return {
      encoding: encoding ?? 'text',
      decode: (bytes) =>
        encoding ? vscode.workspace.decode(bytes, { encoding }) : vscode.workspace.decode(bytes, { uri }),
      encode: (text) =>
        encoding ? vscode.workspace.encode(text, { encoding }) : vscode.workspace.encode(text, { uri }),
    };
  },
};

export const EDITOR_DOCUMENTS: Documents = {
  // Editors lend their encodings from 1.100 on.
  ...(/^1\.\d\d\./.test(vscode.version) ? UTF8_FILES : EDITOR_ENCODINGS),
  async unsaved(file) {
    const document = await unsavedDocument(file.absolute);
    return document && { text: document.getText(), save: () => document.save() };
  },
};
