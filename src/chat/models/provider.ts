import * as vscode from 'vscode';
import type { ModelDirectory } from './directory';
import { type Endpoint, withKey } from './endpoints';
import { VENDOR } from './names';
import { estimateTokens, fromEditorMessage, toEditorPart } from './parts';
import { PLACEHOLDER, setUpAdvice } from './placeholder';
import { callersToken } from './send-request';
import type { ServerModel } from './wire/list-models';

interface Model extends vscode.LanguageModelChatInformation {
  /** Missing from the typings, but without it VS Code 1.114 leaves the model out of the picker. */
  isUserSelectable: true;
  /** The placeholder has none. */
  source?: ServerModel & { endpoint: Endpoint };
}

const DEFAULT_CONTEXT_WINDOW = 32_768;
const LONGEST_REPLY = 8192;
/** Remembered, so that someone with Copilot does not see the placeholder at every start. */
const OTHER_MODELS_EXIST = 'otherModelsExist';

export function registerProvider(
  { secrets, globalState }: vscode.ExtensionContext,
  directory: ModelDirectory,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let othersExist = globalState.get(OTHER_MODELS_EXIST, false);

  // `selectChatModels` waits for this provider, so the provider itself must never wait for it.
  async function lookForOthers(): Promise<void> {
    const found = (await vscode.lm.selectChatModels()).some(({ vendor }) => vendor !== VENDOR);
    if (found === othersExist) return;
    othersExist = found;
    changed.fire();
    await globalState.update(OTHER_MODELS_EXIST, found);
  }

  const provider: vscode.LanguageModelChatProvider<Model> = {
    onDidChangeLanguageModelChatInformation: changed.event,

    async provideLanguageModelChatInformation() {
      await directory.ready;
      const models = directory.listings.flatMap(({ endpoint, models }) =>
        endpoint ? models.map((model) => describe(endpoint, model)) : [],
      );
      return models.length > 0 || othersExist ? models : [{ ...PLACEHOLDER, isUserSelectable: true }];
    },

    async provideLanguageModelChatResponse(
      { source },
      messages,
      { tools, toolMode, modelOptions },
      progress,
      token,
    ) {
      if (!source) {
        const problems = directory.listings.flatMap(({ problem }) => problem ?? []);
        progress.report(new vscode.LanguageModelTextPart(setUpAdvice(problems)));
        return;
      }
      const stop = new AbortController();
      const listener = (callersToken(modelOptions) ?? token).onCancellationRequested(() => stop.abort());
      try {
        const { streamReply, withoutImages } = await import('./wire');
        const history = messages.map(fromEditorMessage);
        const request = {
          model: source.id,
          messages: source.images ? history : history.map(withoutImages),
          tools: source.tools ? tools : [],
          mustCallTool: toolMode === vscode.LanguageModelChatToolMode.Required,
        };
        const server = await withKey(source.endpoint, secrets);
        for await (const part of streamReply(server, request, stop.signal))
          progress.report(toEditorPart(part));
      } finally {
        listener.dispose();
      }
    },

    provideTokenCount(_model, input) {
      const parts =
        typeof input === 'string' ? [{ type: 'text' as const, text: input }] : fromEditorMessage(input).parts;
      return Promise.resolve(parts.reduce((sum, part) => sum + estimateTokens(part), 0));
    },
  };

  const registration = vscode.Disposable.from(
    changed,
    vscode.lm.registerLanguageModelChatProvider(VENDOR, provider),
    directory.onDidChange(() => changed.fire()),
    vscode.lm.onDidChangeChatModels(lookForOthers),
  );
  void lookForOthers();
  return registration;
}

function describe(endpoint: Endpoint, model: ServerModel): Model {
  const contextWindow = endpoint.contextWindow ?? model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = Math.min(LONGEST_REPLY, Math.floor(contextWindow / 4));
  return {
    id: `${endpoint.name}/${model.id}`,
    name: model.id,
    family: model.id,
    version: '1',
    detail: endpoint.name,
    tooltip: `${model.id} at ${endpoint.baseUrl}`,
    maxInputTokens: contextWindow - maxOutputTokens,
    maxOutputTokens,
    capabilities: { imageInput: model.images, toolCalling: model.tools },
    isUserSelectable: true,
    source: { ...model, endpoint },
  };
}
