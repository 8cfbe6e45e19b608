// Puts the models of the user's endpoints in the editor's own picker.
import * as vscode from 'vscode';
import { shareWindow } from '../../../agents/builtin/endpoint/model';
import { type EditorAgents, VENDOR } from '../../models/agents';
import type { EndpointDirectory } from '../../models/endpoint-directory';
import { type Information, OTHER_MODELS_EXIST, PLACEHOLDER, withoutEndpoints } from './placeholder';

export type ModelProvider = vscode.LanguageModelChatProvider<Information>;

export const isPlaceholder = ({ vendor, id }: vscode.LanguageModelChat): boolean =>
  vendor === VENDOR && id === PLACEHOLDER.id;

export function modelProvider(
  { globalState, subscriptions }: vscode.ExtensionContext,
  agents: EditorAgents,
): ModelProvider {
  const { endpoints } = agents;
  const changed = new vscode.EventEmitter<void>();
  let othersExist = globalState.get(OTHER_MODELS_EXIST, false);

  // The editor's list waits for this provider, so the provider itself must never wait for that list.
  function noteOthers(): void {
    if (!agents.editorModels || agents.editorModels.length > 0 === othersExist) return;
    othersExist = !othersExist;
    void globalState.update(OTHER_MODELS_EXIST, othersExist);
    changed.fire();
  }

  subscriptions.push(
    changed,
    endpoints.onDidChange(() => changed.fire()),
    agents.changes.subscribe(noteOthers),
  );
  return {
    onDidChangeLanguageModelChatInformation: changed.event,

    async provideLanguageModelChatInformation() {
      await endpoints.ready;
      const models = endpoints.models.map(describe);
      return models.length > 0 ? models : withoutEndpoints(globalState);
    },

    async provideLanguageModelChatResponse({ id }, messages, options, progress, token) {
      const model = await endpoints.open(id);
      if (!model) return progress.report(new vscode.LanguageModelTextPart(agents.advice));
      const { answer } = await import('./answer');
      return answer(model, messages, options, progress, token);
    },

    provideTokenCount: async (_model, input) => (await import('./answer')).countTokens(input),
  };
}

function describe({ id, endpoint, model }: EndpointDirectory['models'][number]): Information {
  const { input, output } = shareWindow(model.contextWindow);
  return {
    id,
    name: model.id,
    family: model.id,
    version: '1',
    detail: endpoint.name,
    tooltip: `${model.id} at ${endpoint.baseUrl}`,
    maxInputTokens: input,
    maxOutputTokens: output,
    capabilities: { imageInput: model.images, toolCalling: model.tools },
    isUserSelectable: true,
  };
}
