// Puts the models of the user's endpoints in the editor's own picker.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { shareWindow } from '../../../agents/builtin/endpoint/model';
import { type EditorAgents, VENDOR } from '../../agents/agents';
import type { EndpointDirectory } from '../../agents/endpoint-directory';

/** Missing from the typings, but without it VS Code 1.114 leaves the model out of the picker. */
type Information = vscode.LanguageModelChatInformation & { isUserSelectable: true };

/** With no model selected the editor never calls a participant, not even for a slash command. */
const PLACEHOLDER: Information = {
  id: 'set-up',
  name: 'Set up a model',
  family: 'set-up',
  version: '1',
  maxInputTokens: 1_000_000,
  maxOutputTokens: 1000,
  // In agent mode the picker hides models that cannot call tools.
  capabilities: { toolCalling: true },
  isUserSelectable: true,
};

/** Remembered, so that someone with Copilot does not see the placeholder at every start. */
const OTHER_MODELS_EXIST = 'otherModelsExist';

/** The editor drops a prompt while it has no model. So the placeholder takes them for a server that is slower. */
const WAIT_FOR_SERVERS_MS = 500;

export const isPlaceholder = ({ vendor, id }: vscode.LanguageModelChat): boolean =>
  vendor === VENDOR && id === PLACEHOLDER.id;

export function registerModels(globalState: vscode.Memento, agents: EditorAgents): vscode.Disposable {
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

  const provider: vscode.LanguageModelChatProvider<Information> = {
    onDidChangeLanguageModelChatInformation: changed.event,

    async provideLanguageModelChatInformation() {
      await Promise.race([endpoints.ready, setTimeout(WAIT_FOR_SERVERS_MS)]);
      const models = endpoints.models.map(describe);
      return models.length > 0 || othersExist ? models : [PLACEHOLDER];
    },

    async provideLanguageModelChatResponse({ id }, messages, options, progress, token) {
      const model = await endpoints.open(id);
      if (!model) return progress.report(new vscode.LanguageModelTextPart(agents.advice));
      const { answer } = await import('./answer');
      return answer(model, messages, options, progress, token);
    },

    provideTokenCount: async (_model, input) => (await import('./answer')).countTokens(input),
  };
  const registered = vscode.Disposable.from(
    vscode.lm.registerLanguageModelChatProvider(VENDOR, provider),
    changed,
    endpoints.onDidChange(() => changed.fire()),
    agents.changes.subscribe(noteOthers),
  );
  // The editor does not ask a new provider for its models until it hears of a change.
  changed.fire();
  return registered;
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
