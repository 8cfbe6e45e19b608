// One request to the model in the editor's picker.
import * as vscode from 'vscode';
import type { ModelMessage } from '../sessions/context';
import type { ToolCall } from '../tree/entries';
import { parseObject } from '../tree/json';
import type { Job } from './job';
import { INSTRUCTIONS_NAME, MALFORMED_ARGUMENTS, sendRequest } from './models';
import { untilStopped } from './stopping';

const { User, Assistant } = vscode.LanguageModelChatMessageRole;

export interface Question {
  instructions?: string;
  messages: ModelMessage[];
  tools?: vscode.LanguageModelChatTool[];
}

/** Streams the text to `onText` and resolves with the calls. Rejects at once when the run is stopped. */
export function askModel(
  { run, request }: Job,
  question: Question,
  onText: (text: string) => void,
): Promise<ToolCall[]> {
  const { instructions, tools } = question;
  const messages = question.messages.map(asEditorMessage);
  if (instructions) messages.unshift(vscode.LanguageModelChatMessage.User(instructions, INSTRUCTIONS_NAME));

  return untilStopped(run.signal, async (token) => {
    const calls: ToolCall[] = [];
    const response = await sendRequest(request.model, messages, { tools }, token);
    for await (const part of response.stream) {
      if (token.isCancellationRequested) break;
      if (part instanceof vscode.LanguageModelTextPart) onText(part.value);
      else if (part instanceof vscode.LanguageModelToolCallPart) {
        const malformed =
          MALFORMED_ARGUMENTS in part.input ? String(part.input[MALFORMED_ARGUMENTS]) : undefined;
        calls.push({ id: part.callId, name: part.name, arguments: malformed ?? JSON.stringify(part.input) });
      }
    }
    return calls;
  });
}

function asEditorMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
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
