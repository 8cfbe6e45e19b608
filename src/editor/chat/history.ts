// What a chat's history says of where the chat is.
import * as vscode from 'vscode';
import * as z from 'zod';
import { type ChatAnchor, type ChatHistory, mark } from '../window/chats';

export const PARTICIPANT_ID = 'coppice.chat';

/** A redrawn request carries its id as an attachment of this id, which the editor's Edit sends again. */
export const REQUEST_TAG = 'coppice.request';
/** Its real attachments have ids that start like this, and hold the journal's record of each. */
export const STORED_ATTACHMENT = 'coppice.attachment';

/** In a redrawn chat, each response also says what the request after it stands for. */
const metadata = z.object({
  coppice: mark,
  nextRequestId: z.string().optional(),
  nextPromptId: z.string().optional(),
});
type Metadata = z.infer<typeof metadata>;

export const marked = (at: ChatAnchor, next: Omit<Metadata, 'coppice'> = {}): vscode.ChatResult => ({
  metadata: { coppice: at, ...next },
});

export interface ReadHistory extends Pick<ChatHistory, 'mark' | 'unanswered'> {
  /** The request takes the place of this redrawn prompt, by the editor's Edit or Retry. */
  replacedPromptId?: string;
  /** The editor failed to cut its history back for that, so the chat still shows the turns after. */
  isUncut: boolean;
}

export function readHistory(
  { references }: vscode.ChatRequest,
  { history }: vscode.ChatContext,
): ReadHistory {
  const own = history.filter(({ participant }) => participant === PARTICIPANT_ID);
  const dataOf = (turn: (typeof own)[number]): Metadata | undefined =>
    turn instanceof vscode.ChatResponseTurn ? metadata.safeParse(turn.result.metadata).data : undefined;
  const edited = references.find(({ id }) => id === REQUEST_TAG);
  const cut = edited ? own.findIndex((turn) => dataOf(turn)?.nextRequestId === edited.value) + 1 : 0;
  const isUncut = cut > 0 && cut < own.length;

  const unanswered: string[] = [];
  for (const turn of (isUncut ? own.slice(0, cut) : own).toReversed()) {
    if (turn instanceof vscode.ChatRequestTurn && !turn.command) unanswered.unshift(turn.prompt);
    const data = dataOf(turn);
    if (data)
      return {
        mark: data.coppice,
        unanswered,
        isUncut,
        replacedPromptId: unanswered.length === 0 ? data.nextPromptId : undefined,
      };
  }
  return { mark: undefined, unanswered, isUncut };
}
