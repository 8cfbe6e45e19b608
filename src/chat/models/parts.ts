import * as vscode from 'vscode';
import { TOKENS_PER_IMAGE, tokensIn } from '../../sessions/context';
import { INSTRUCTIONS_NAME } from './names';
import type { Content, Message, Part } from './wire/messages';
import type { ReplyPart } from './wire/stream-reply';

export function fromEditorMessage({ role, name, content }: vscode.LanguageModelChatRequestMessage): Message {
  const parts = content.flatMap(fromEditorPart);
  if (role === vscode.LanguageModelChatMessageRole.Assistant) return { role: 'assistant', parts };
  // The editor's own features may use a system role that extensions cannot.
  const fromUser = role === vscode.LanguageModelChatMessageRole.User && name !== INSTRUCTIONS_NAME;
  return { role: fromUser ? 'user' : 'system', parts };
}

function fromEditorPart(part: unknown): Part[] {
  if (part instanceof vscode.LanguageModelToolCallPart) {
    return [{ type: 'tool_call', id: part.callId, name: part.name, input: part.input }];
  }
  if (part instanceof vscode.LanguageModelToolResultPart) {
    return [{ type: 'tool_result', id: part.callId, content: part.content.flatMap(contentOf) }];
  }
  return contentOf(part);
}

function contentOf(part: unknown): Content[] {
  if (part instanceof vscode.LanguageModelTextPart)
    return part.value ? [{ type: 'text', text: part.value }] : [];
  if (!(part instanceof vscode.LanguageModelDataPart)) return [];
  const { mimeType, data } = part;
  if (mimeType.startsWith('image/')) return [{ type: 'image', mimeType, data }];
  return /^text\/|json$/.test(mimeType) ? [{ type: 'text', text: new TextDecoder().decode(data) }] : [];
}

export function toEditorPart(part: ReplyPart): vscode.LanguageModelResponsePart {
  return part.type === 'text'
    ? new vscode.LanguageModelTextPart(part.text)
    : new vscode.LanguageModelToolCallPart(part.id, part.name, part.input);
}

/** An estimate: the protocol has no way to count. */
export function estimateTokens(part: Part): number {
  if (part.type === 'image') return TOKENS_PER_IMAGE;
  if (part.type === 'tool_result') return part.content.reduce((sum, inner) => sum + estimateTokens(inner), 0);
  const text = part.type === 'text' ? part.text : part.name + JSON.stringify(part.input);
  return tokensIn(text);
}
