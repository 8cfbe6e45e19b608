// The editor's language models, such as Copilot's, behind the built-in agent's port.
import * as vscode from 'vscode';
import type { Model, ModelEvent, ModelMessage, ModelRequest } from '../../agents/builtin/model';
import { sizeOf } from '../../agents/builtin/tokens';
import { TooLongError } from '../../agents/errors';
import type { ToolCall } from '../../tree/entries';
import { parseObject } from '../../tree/json';
import { count } from '../../tree/text';
import { cancellation, untilStopped } from '../stopping';

/** Past this share of the window the estimate is not trusted, and the model is asked to count. */
const WORTH_COUNTING = 0.5;

export class EditorModel implements Model {
  readonly takesTools = true;
  readonly takesImages = 'LanguageModelDataPart' in vscode;
  /** Copilot's Auto picks a model by the text of the last message. */
  readonly needsClosingText: boolean;

  constructor(private readonly model: vscode.LanguageModelChat) {
    this.needsClosingText = model.id === 'auto';
  }

  get name(): string {
    return this.model.name;
  }

  get window(): number {
    return this.model.maxInputTokens;
  }

  async *stream(request: ModelRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const { instructions, tools = [] } = request;
    const messages = request.messages.map(asEditorMessage);
    if (instructions) messages.unshift(vscode.LanguageModelChatMessage.User(instructions));
    await this.requireFit(request, messages);

    const options = {
      tools: [...tools],
      justification: 'Coppice sends your prompts to the model that you chose.',
    };
    const response = await untilStopped(
      signal,
      this.model.sendRequest(messages, options, cancellation(signal)),
    );
    const parts = response.stream[Symbol.asyncIterator]();
    const toolCalls: ToolCall[] = [];
    for (let next; !(next = await untilStopped(signal, parts.next())).done;) {
      const part: unknown = next.value;
      if (part instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: part.value };
      else if (part instanceof vscode.LanguageModelToolCallPart)
        toolCalls.push({ id: part.callId, name: part.name, arguments: JSON.stringify(part.input) });
    }
    yield { type: 'reply', toolCalls };
  }

  /** Copilot would prune a request that is too long, without saying so. */
  private async requireFit(
    request: ModelRequest,
    messages: vscode.LanguageModelChatMessage[],
  ): Promise<void> {
    const { model, name, window } = this;
    if (sizeOf(request) < window * WORTH_COUNTING) return;
    const counts = await Promise.all(
      [...messages, JSON.stringify(request.tools ?? '')].map(async (it) => model.countTokens(it)),
    );
    const size = counts.reduce((sum, tokens) => sum + tokens, 0);
    if (size > window)
      throw new TooLongError(
        `This branch is ${count(size, 'token')}, and ${name} has room for ${count(window, 'token')}. Nothing was cut or sent.`,
      );
  }
}

function asEditorMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const text = message.text ? [new vscode.LanguageModelTextPart(message.text)] : [];
  switch (message.role) {
    case 'user': {
      const images = message.attachments.map(({ bytes, mime }) =>
        vscode.LanguageModelDataPart.image(bytes, mime),
      );
      return new vscode.LanguageModelChatMessage(User, [...text, ...images]);
    }
    case 'assistant': {
      const calls = message.toolCalls.map(
        (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, parseObject(call.arguments) ?? {}),
      );
      return new vscode.LanguageModelChatMessage(Assistant, [...text, ...calls]);
    }
    case 'tool':
      return new vscode.LanguageModelChatMessage(User, [
        new vscode.LanguageModelToolResultPart(message.callId, text),
      ]);
  }
}
