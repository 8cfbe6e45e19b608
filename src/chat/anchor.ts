import * as vscode from 'vscode';
import { type ChatPosition, type Place, place } from '../sessions/commands';

export const PARTICIPANT_ID = 'coppice.chat';

type History = vscode.ChatContext['history'];

export const anchoredAt = (at: Place): vscode.ChatResult => ({ metadata: { coppice: at } });

/** A redrawn request carries its id as an attachment of this id, which the editor's Edit sends again. */
export const REQUEST_MARK = 'coppice.request';

export const followedBy = ({ metadata }: vscode.ChatResult, requestId: string): vscode.ChatResult => ({
  metadata: { ...metadata, nextRequestId: requestId },
});

/** The turns before a request. The editor may fail to cut a redrawn chat back to the one that is edited. */
export function historyBefore({ references }: vscode.ChatRequest, { history }: vscode.ChatContext): History {
  const edited = references.find(({ id }) => id === REQUEST_MARK);
  const index = history.findIndex(
    (turn) =>
      edited &&
      turn instanceof vscode.ChatResponseTurn &&
      turn.result.metadata?.nextRequestId === edited.value,
  );
  return index < 0 ? history : history.slice(0, index + 1);
}

/** The last place that a chat's history names, and the prompts that came after it. */
export function positionOf(history: History): ChatPosition {
  const unanswered: string[] = [];
  for (const turn of history.toReversed()) {
    if (turn.participant !== PARTICIPANT_ID) continue;
    if (turn instanceof vscode.ChatRequestTurn) {
      if (!turn.command) unanswered.unshift(turn.prompt);
      continue;
    }
    const anchor = place.safeParse(turn.result.metadata?.coppice).data;
    if (anchor) return { anchor, unanswered };
  }
  return { anchor: undefined, unanswered };
}
