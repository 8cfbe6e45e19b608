import type * as vscode from 'vscode';

/** Missing from the typings, but without it VS Code 1.114 leaves the model out of the picker. */
export type Information = vscode.LanguageModelChatInformation & { isUserSelectable: true };

/** With no model selected the editor never calls a participant, not even for a slash command. */
export const PLACEHOLDER: Information = {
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
export const OTHER_MODELS_EXIST = 'otherModelsExist';

export const withoutEndpoints = (memory: vscode.Memento): Information[] =>
  memory.get(OTHER_MODELS_EXIST, false) ? [] : [PLACEHOLDER];
