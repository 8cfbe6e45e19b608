// The editor's messages as the built-in agent's, for other features that use an endpoint's model.
import * as vscode from 'vscode';
import type { Image, ModelMessage } from '../../../agents/builtin/model';

export function isInstruction({ role }: vscode.LanguageModelChatRequestMessage): boolean {
  // The editor's own features may use a system role that extensions cannot.
  return (
    role !== vscode.LanguageModelChatMessageRole.User &&
    role !== vscode.LanguageModelChatMessageRole.Assistant
  );
}

export function fromEditorMessage({ role, content }: vscode.LanguageModelChatRequestMessage): ModelMessage[] {
  const text = textIn(content);
  if (role === vscode.LanguageModelChatMessageRole.Assistant) {
    const toolCalls = content
      .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
      .map(({ callId, name, input }) => ({ id: callId, name, arguments: JSON.stringify(input) }));
    return text || toolCalls.length > 0 ? [{ role: 'assistant', text, toolCalls }] : [];
  }
  const results = content.filter((part) => part instanceof vscode.LanguageModelToolResultPart);
  // A tool message holds only text, so its images follow as the user's.
  const attachments = imagesIn([...results.flatMap((result) => result.content), ...content]);
  return [
    ...results.map(({ callId, content }): ModelMessage => ({
      role: 'tool',
      callId,
      text: textIn(content) || '(no text)',
    })),
    ...(text || attachments.length > 0 ? [{ role: 'user', text, attachments } as const] : []),
  ];
}

export function textIn(parts: readonly unknown[]): string {
  const texts = parts.map((part) => {
    if (part instanceof vscode.LanguageModelTextPart) return part.value;
    return isData(part) && /^text\/|json$/.test(part.mimeType) ? new TextDecoder().decode(part.data) : '';
  });
  return texts.join('');
}

const isData = (part: unknown): part is vscode.LanguageModelDataPart =>
  'LanguageModelDataPart' in vscode && part instanceof vscode.LanguageModelDataPart;

function imagesIn(parts: unknown[]): Image[] {
  return parts
    .filter(isData)
    .flatMap(({ mimeType, data }) =>
      mimeType.startsWith('image/') ? { mime: mimeType, bytes: Buffer.from(data) } : [],
    );
}
