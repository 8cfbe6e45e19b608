// What the page asks to see in an editor.
import * as vscode from 'vscode';
import type { Opening } from '../../api/page/protocol';
import type { Session } from '../../sessions/session';
import type { Diffs } from '../diffs';
import { fileInWorkspace } from './window-answers';

export async function openInEditor(
  diffs: Diffs,
  session: Session,
  folder: string | null,
  opening: Opening,
): Promise<void> {
  const viewColumn = vscode.ViewColumn.Beside;
  if (opening.type === 'text') {
    const content = await session.textOf(session.tree.node(opening.entryId));
    const hash = await diffs.blobs.put(Buffer.from(content));
    await vscode.window.showTextDocument(diffs.uri('Whole message.txt', hash), { viewColumn });
    return;
  }
  const line = (opening.line ?? 1) - 1;
  const options = { viewColumn, selection: new vscode.Range(line, 0, line, 0) };
  await vscode.commands.executeCommand('vscode.open', await fileInWorkspace(folder, opening.path), options);
}
