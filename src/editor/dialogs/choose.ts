import * as vscode from 'vscode';

export interface Choice<T> extends vscode.QuickPickItem {
  value?: T;
}

export const heading = (label: string): Choice<never> => ({
  label,
  kind: vscode.QuickPickItemKind.Separator,
});

export async function choose<T>(
  title: string,
  placeHolder: string,
  choices: Choice<T>[] | Promise<Choice<T>[]>,
): Promise<T | undefined> {
  const options = { title, placeHolder, matchOnDescription: true, matchOnDetail: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(choices, options))?.value;
}
