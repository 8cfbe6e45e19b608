import * as vscode from 'vscode';
import { type ChatPosition, type Place, place } from '../sessions/commands';

export const PARTICIPANT_ID = 'coppice.chat';

export const anchoredAt = (at: Place): vscode.ChatResult => ({ metadata: { coppice: at } });

/** The last place that a chat's history names, and the prompts that came after it. */
export function positionOf({ history }: vscode.ChatContext): ChatPosition {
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
