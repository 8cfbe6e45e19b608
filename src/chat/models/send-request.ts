import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import { VENDOR } from './names';

const TICKET = 'coppiceTicket';
const waiting = new Map<unknown, vscode.CancellationToken>();

/**
 * `model.sendRequest`, except that Stop reaches the server. VS Code 1.114 does not tell a provider
 * of a cancellation once the reply has begun, so a local model would go on writing and keep the next
 * prompt waiting. Coppice's own provider gets the caller's token by a ticket instead.
 */
export async function sendRequest(
  model: vscode.LanguageModelChat,
  messages: vscode.LanguageModelChatMessage[],
  options: vscode.LanguageModelChatRequestOptions,
  token: vscode.CancellationToken,
): Promise<vscode.LanguageModelChatResponse> {
  if (model.vendor !== VENDOR) return model.sendRequest(messages, options, token);
  const ticket = randomUUID();
  waiting.set(ticket, token);
  try {
    return await model.sendRequest(
      messages,
      { ...options, modelOptions: { ...options.modelOptions, [TICKET]: ticket } },
      token,
    );
  } finally {
    waiting.delete(ticket);
  }
}

/** For the provider, before its first `await`. */
export function callersToken(
  modelOptions: Record<string, unknown> = {},
): vscode.CancellationToken | undefined {
  return waiting.get(modelOptions[TICKET]);
}
