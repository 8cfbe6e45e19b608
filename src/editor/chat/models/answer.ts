// A request that another feature of the editor sends to an endpoint's model. Coppice's own runs go direct.
import * as vscode from 'vscode';
import { alternating, withoutImages } from '../../../agents/builtin/messages';
import type { Model } from '../../../agents/builtin/model';
import { estimateTokens, tokensIn } from '../../../agents/builtin/tokens';
import { parseObject } from '../../../tree/json';
import { fromEditorMessage, isInstruction, textIn } from './parts';

export async function answer(
  model: Model,
  history: readonly vscode.LanguageModelChatRequestMessage[],
  { tools, toolMode }: vscode.ProvideLanguageModelChatResponseOptions,
  progress: vscode.Progress<vscode.LanguageModelResponsePart>,
  token: vscode.CancellationToken,
): Promise<void> {
  const messages = history.filter((message) => !isInstruction(message)).flatMap(fromEditorMessage);
  const request = {
    instructions: history
      .filter(isInstruction)
      .map(({ content }) => textIn(content))
      .join('\n\n'),
    messages: alternating(model.takesImages ? messages : messages.map(withoutImages)),
    tools: model.takesTools ? tools : [],
    mustCallTool: toolMode === vscode.LanguageModelChatToolMode.Required,
  };
  const stop = new AbortController();
  const listener = token.onCancellationRequested(() => stop.abort(new vscode.CancellationError()));
  try {
    for await (const event of model.stream(request, stop.signal)) {
      if (event.type === 'text') progress.report(new vscode.LanguageModelTextPart(event.text));
      for (const call of (event.type === 'reply' && event.toolCalls) || []) {
        // The editor takes only an object, so a malformed call reaches its tool as one that fails its schema.
        const input = parseObject(call.arguments) ?? { __malformedArguments: call.arguments };
        progress.report(new vscode.LanguageModelToolCallPart(call.id, call.name, input));
      }
    }
  } finally {
    listener.dispose();
  }
}

export const countTokens = (input: string | vscode.LanguageModelChatRequestMessage): number =>
  typeof input === 'string' ? tokensIn(input) : estimateTokens(fromEditorMessage(input));
