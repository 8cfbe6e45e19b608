import type * as vscode from 'vscode';
import { VENDOR } from './names';

/** With no model selected the editor never calls a participant, not even for a slash command. */
export const PLACEHOLDER: vscode.LanguageModelChatInformation = {
  id: 'set-up',
  name: 'Set up a model',
  family: 'set-up',
  version: '1',
  maxInputTokens: 1_000_000,
  maxOutputTokens: 1000,
  // In agent mode the picker hides models that cannot call tools.
  capabilities: { toolCalling: true },
};

export function isPlaceholder(model: vscode.LanguageModelChat): boolean {
  return model.vendor === VENDOR && model.id === PLACEHOLDER.id;
}

/** The placeholder's whole reply. */
export function setUpAdvice(problems: string[]): string {
  return [
    'No model is available yet.',
    ...problems,
    'Run "Coppice: Add Model Endpoint" to use Ollama, LM Studio, llama.cpp, OpenRouter or another OpenAI-compatible server, or sign in to Copilot.',
  ].join('\n\n');
}
