// The hover is off unless asked for, and until the pointer rests on a line none of blame is loaded.
import * as vscode from 'vscode';
import type { Actions } from '../actions';
import { RECORDED_SCHEME } from '../diffs';
import { settings } from '../settings';

export function offerBlameHover(actions: Actions): vscode.Disposable {
  let provider: vscode.Disposable | undefined;
  const provideHover: vscode.HoverProvider['provideHover'] = async (document, { line }) =>
    (await import('./hover-text')).hoverFor(actions, document, line);
  const update = (): void => {
    provider?.dispose();
    provider = settings.blameHover()
      ? vscode.languages.registerHoverProvider([{ scheme: 'file' }, { scheme: RECORDED_SCHEME }], {
          provideHover,
        })
      : undefined;
  };
  update();
  return vscode.Disposable.from(
    { dispose: () => void provider?.dispose() },
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('coppice.blameHover') && update(),
    ),
    vscode.commands.registerCommand('coppice.blame.open', async (link: unknown) =>
      (await import('./hover-text')).openLink(actions, link),
    ),
  );
}
