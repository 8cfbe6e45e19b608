// `@coppice` and its models in the editor's chat. This much is loaded at activation, and the rest on demand.
import * as vscode from 'vscode';
import { contributes } from '../../../package.json';
import { log } from '../log';
import type { OnDemand } from '../on-demand';
import { withoutEndpoints } from './models/placeholder';
import type { ModelProvider } from './models/provider';

export interface Chat {
  respond: vscode.ChatRequestHandler;
  models: ModelProvider;
}

/** An editor may lack any part of that API, and Coppice works without it. */
export function registerChat(context: vscode.ExtensionContext, chat: OnDemand<Chat>): vscode.Disposable {
  const parts = {
    participants: () => registerParticipant(context, chat),
    'model providers': () => registerProvider(context, chat),
  };
  const registered = Object.entries(parts).flatMap(([name, register]) => {
    try {
      return register();
    } catch {
      log.info(`This editor's chat takes no ${name}.`);
      return [];
    }
  });
  return vscode.Disposable.from(...registered);
}

function registerParticipant(
  { extensionUri }: vscode.ExtensionContext,
  chat: OnDemand<Chat>,
): vscode.Disposable[] {
  return contributes.chatParticipants.map(({ id }) => {
    const participant = vscode.chat.createChatParticipant(id, async (...args) =>
      (await chat.load()).respond(...args),
    );
    participant.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    return participant;
  });
}

function registerProvider(
  { globalState }: vscode.ExtensionContext,
  chat: OnDemand<Chat>,
): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  chat.whenLoaded(({ models }) => models.onDidChangeLanguageModelChatInformation?.(() => changed.fire()));
  const hasEndpoints = (): boolean =>
    [vscode.workspace.getConfiguration('coppice').get('endpoints') ?? []].flat().length > 0;
  const provider: ModelProvider = {
    onDidChangeLanguageModelChatInformation: changed.event,
    // The editor asks this as it starts, also of those who never use Coppice.
    provideLanguageModelChatInformation: async (...args) =>
      hasEndpoints()
        ? (await chat.load()).models.provideLanguageModelChatInformation(...args)
        : withoutEndpoints(globalState),
    provideLanguageModelChatResponse: async (...args) =>
      (await chat.load()).models.provideLanguageModelChatResponse(...args),
    provideTokenCount: async (...args) => (await chat.load()).models.provideTokenCount(...args),
  };
  return contributes.languageModelChatProviders.map(({ vendor }) =>
    vscode.lm.registerLanguageModelChatProvider(vendor, provider),
  );
}
