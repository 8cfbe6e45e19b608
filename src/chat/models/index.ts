import * as vscode from 'vscode';
import { addEndpoint } from './add-endpoint';
import { ModelDirectory } from './directory';
import { registerProvider } from './provider';

export { INSTRUCTIONS_NAME, MALFORMED_ARGUMENTS } from './names';
export { isPlaceholder } from './placeholder';
export { sendRequest } from './send-request';

/** Puts the models of the user's OpenAI-compatible servers in the editor's picker. */
export function registerModels(context: vscode.ExtensionContext): vscode.Disposable {
  const directory = new ModelDirectory(context.secrets);
  return vscode.Disposable.from(
    directory,
    registerProvider(context, directory),
    vscode.commands.registerCommand('coppice.addEndpoint', async () => {
      await addEndpoint(context.secrets);
      await directory.refresh();
    }),
  );
}
