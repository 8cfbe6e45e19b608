// A session for people to read: as a page, or as Markdown.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { save } from '../../engine/export/save';
import { catchUpFiles } from '../../engine/files/catch-up';
import { ownFolder } from '../../engine/host';
import { causeOf } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { count } from '../../tree/text';
import { forMessage } from '../inert';
import { withProgress } from '../progress';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import { type Choice, choose } from './choose';
import type { Dialog, EditorContext } from './context';
import { openPreview, review } from './share-review';

export interface Way {
  format: 'html' | 'markdown';
  isWholeTree?: boolean;
  isCopied?: boolean;
}

const WAYS: Choice<Way>[] = [
  {
    label: '$(globe) Web page of every branch',
    description: 'one file that opens offline',
    value: { format: 'html', isWholeTree: true },
  },
  { label: '$(globe) Web page of this branch', value: { format: 'html' } },
  {
    label: '$(clippy) Copy as Markdown',
    description: 'this branch, to paste in a pull request',
    value: { format: 'markdown', isCopied: true },
  },
  { label: '$(markdown) Markdown file', description: 'this branch', value: { format: 'markdown' } },
];

export const share: Dialog<'share'> = async (context, { turn }, sender) => {
  await context.window.inspect(sender, ({ session }) => session);
  const way = await choose('Share as what?', '', WAYS);
  return way && shareAs(context, way, turn, sender);
};

export async function shareAs(
  { window }: EditorContext,
  way: Way,
  turn: string | undefined,
  sender: Sender,
): Promise<Outcome | undefined> {
  const [{ prepareShare }, { shareFormat }] = await Promise.all([
    import('../../features/share/share'),
    import('../../api/page/share/formats'),
  ]);
  const { ending, render } = shareFormat(way.format, __dirname);
  const { store, host } = window.engine;
  const { id, at } = await window.inspect(sender, async ({ engine, session, at }) => {
    await session.save();
    await catchUpFiles(engine, session);
    return { id: session.id, at: turn === undefined ? at : findTurn(session.tree, at, turn).head.id };
  });
  const { home, workspace } = host.surroundings();
  const made = await store.using(id, async (session) => {
    const extent = { at, isWholeTree: way.isWholeTree ?? false, folder: ownFolder(host, session) };
    const prepared = await withProgress('Looking for secrets', () =>
      prepareShare(store.home, home, session, extent, render),
    );
    const reviewed = await review(prepared, way.format);
    if (!reviewed) return undefined;
    const { text, notes, findings } = reviewed;
    const masked = findings.length > 0 ? [`Masked ${count(findings.length, 'thing')}.`] : [];
    return { text, fileName: prepared.fileName, notes: [...masked, ...notes] };
  });
  if (!made) return undefined;

  let message = ['Copied this branch as Markdown.', ...made.notes].join(' ');
  if (way.isCopied) await vscode.env.clipboard.writeText(made.text);
  else {
    const defaultUri = vscode.Uri.file(join(usualFolder(home, workspace), `${made.fileName}.${ending}`));
    const out = await vscode.window.showSaveDialog({ title: 'Export the session', defaultUri });
    if (!out) return undefined;
    // The save dialog has asked before replacing a file.
    const path = await save(store.home, out.fsPath, [made.text], true);
    message = [`Exported to ${path}.`, ...made.notes].join(' ');
    offerFile(message, vscode.Uri.file(path), way.format === 'html' ? made.text : undefined).catch(
      (error: unknown) => vscode.window.showWarningMessage(forMessage(causeOf(error))),
    );
    // The notification says it. Only a chat, which listens for updates, needs an answer as well.
    if (!sender.onUpdate) message = '';
  }
  // It is done, even if Current has moved on from what was shown.
  return window.say(message, { at: sender.at });
}

/** Out of the repository, except in a remote window, where a file is downloaded from the explorer. */
function usualFolder(home: string, workspace: string): string {
  if (vscode.env.remoteName) return workspace;
  return [join(home, 'Downloads')].find(existsSync) ?? home;
}

/** A remote window's file is out of reach of the user's browser and file manager. */
async function offerFile(message: string, file: vscode.Uri, page: string | undefined): Promise<void> {
  const { commands, env, window, workspace } = vscode;
  const canReveal = !env.remoteName || workspace.getWorkspaceFolder(file) !== undefined;
  const chosen = await window.showInformationMessage(
    forMessage(message),
    'Open',
    ...(canReveal ? ['Reveal'] : []),
  );
  if (chosen === 'Reveal')
    await commands.executeCommand(env.remoteName ? 'revealInExplorer' : 'revealFileInOS', file);
  if (chosen !== 'Open') return;
  if (page === undefined) await commands.executeCommand('vscode.open', file);
  else if (!env.remoteName) await env.openExternal(file);
  else openPreview(basename(file.fsPath)).webview.html = page;
}
