// Blame for the editor's documents, as they stand, saved or not.
import * as vscode from 'vscode';
import { type Author, authorsOfLines, type FileTurns, turnsThatChanged } from '../../features/blame/blame';
import type { ReadOptions } from '../../ingest/import/incoming';
import { agentOf, dateOf } from '../dialogs/turn-links';
import { fileOf } from '../diffs';
import { log } from '../log';
import { agentFolders } from '../settings';
import type { Window } from '../window/window';

export async function turnsOfFile(
  { engine: { store, host } }: Window,
  file: vscode.Uri,
  reading?: ReadOptions,
): Promise<FileTurns> {
  const surroundings = agentFolders(host);
  // The editor's trust covers the workspace's folders, and not every file that can be opened.
  const isTrusted = host.isTrusted() && vscode.workspace.getWorkspaceFolder(file) !== undefined;
  const turns = await turnsThatChanged(store, file.fsPath, surroundings, { ...reading, isTrusted });
  for (const problem of turns.problems) log.warn(problem);
  return turns;
}

export async function blameDocument(
  window: Window,
  document: vscode.TextDocument,
  reading?: ReadOptions,
): Promise<FileTurns & { owners: (Author | undefined)[] }> {
  const text = document.getText();
  const turns = await turnsOfFile(window, fileOf(document.uri) ?? document.uri, reading);
  return { ...turns, owners: await authorsOfLines(text, turns.authors) };
}

/** In a session that began here, the model says more than the source does. */
export const byline = (author: Author): string =>
  `${(author.source === 'coppice' && author.model) || agentOf(author)}, ${dateOf(author)}`;
