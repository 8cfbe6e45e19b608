// The editor's chats have no ids, only the marks that Coppice leaves on their responses. One chat is in
// use, and goes wherever Current goes. Any other stays at the place that it shows.
import * as z from 'zod';
import { type ChatTarget, NOWHERE, type Outcome, type Place, place, samePlace } from './place';
import type { WindowState } from './window-state';

/** The oldest have no id. */
export const mark = place.extend({ id: z.string().optional() });
export type ChatAnchor = z.infer<typeof mark>;

export interface ChatHistory {
  /** The last in the history. */
  mark: ChatAnchor | undefined;
  /** Prompts after it: a response that is stopped or cut off by a reload can lose its mark. */
  unanswered: string[];
  /** Where the editor lets them be known. */
  chatId?: string;
  isInTab?: boolean;
}

const MOST_ORIGINS = 20;

export class Chats {
  /** After that, an empty chat is one that the user has opened. */
  private hasSeenChat = false;
  /** The window closed in mid-reply, so the editor may have dropped that request. */
  private wasCutOff: boolean;

  constructor(
    private readonly state: WindowState,
    private readonly current: () => Place,
  ) {
    this.wasCutOff = state.values.chatInUse?.isAnswering ?? false;
  }

  /** Where a request from this chat acts; undefined for Current. */
  locate(history: ChatHistory, isPrompt: boolean): ChatTarget | undefined {
    const { mark, unanswered } = history;
    if (!mark)
      return unanswered.length > 0 ? this.afterLostMark(unanswered) : this.ofEmptyChat(history, isPrompt);

    const { chatInUse, markAtLeaf } = this.state.values;
    if (chatInUse && mark.id === chatInUse.markId) return undefined;
    if (mark.id !== undefined && mark.id === chatInUse?.previousMarkId) {
      // With its last request gone from the history, this is the editor's Edit or Retry of that request.
      return unanswered.length > 0 || this.wasCutOff ? undefined : chatInUse.askedAt;
    }
    const { sessionId, entryId } = mark;
    const followsLeaf =
      mark.id !== undefined && markAtLeaf[sessionId ?? ''] === mark.id && unanswered.length === 0;
    return followsLeaf ? { sessionId } : { sessionId, entryId, thenAsked: unanswered };
  }

  /** Notes where a request has taken its chat. Returns what makes the mark, once the response is over. */
  arrive(history: ChatHistory, outcome: Outcome): (end: Place) => ChatAnchor {
    const id = this.note(outcome, {
      previousMarkId: history.mark?.id,
      isAnswering: true,
      isRedrawn: this.isRedrawn(history),
    });
    const { chatId, mark, unanswered } = history;
    if (chatId && !mark && unanswered.length === 0) {
      const others = this.state.values.chatOrigins.filter(([other]) => other !== chatId);
      this.state.update({ chatOrigins: [...others.slice(1 - MOST_ORIGINS), [chatId, outcome.from]] });
    }
    return (end) => {
      const { chatInUse } = this.state.values;
      if (chatInUse?.markId === id)
        this.state.update({ chatInUse: { ...chatInUse, place: end, isAnswering: false } });
      return { ...end, id };
    };
  }

  /** A chat that shows the path to Current has been drawn, and ends in this mark. */
  redrawn(at: Place, markId: string): void {
    this.note({ from: at, place: at, isAtLeaf: true }, { isAnswering: false, isRedrawn: true }, markId);
  }

  private note(
    { from, place, isAtLeaf }: Pick<Outcome, 'from' | 'place' | 'isAtLeaf'>,
    chat: { previousMarkId?: string; isAnswering: boolean; isRedrawn: boolean },
    markId: string = crypto.randomUUID(),
  ): string {
    this.hasSeenChat = true;
    const others = Object.entries(this.state.values.markAtLeaf).filter(
      ([, id]) => id !== chat.previousMarkId,
    );
    const own = isAtLeaf && place.sessionId !== null ? [[place.sessionId, markId] as const] : [];
    this.state.update({ markAtLeaf: Object.fromEntries([...others, ...own]) });
    if (samePlace(place, this.current())) {
      this.wasCutOff = false;
      this.state.update({ chatInUse: { ...chat, markId, askedAt: from, place } });
    }
    return markId;
  }

  private isRedrawn({ mark }: ChatHistory): boolean {
    const { chatInUse } = this.state.values;
    return mark !== undefined && (mark.id === undefined || (chatInUse?.isRedrawn ?? false));
  }

  private afterLostMark(unanswered: string[]): ChatTarget | undefined {
    const { chatInUse } = this.state.values;
    if (chatInUse && chatInUse.previousMarkId === undefined && !chatInUse.isRedrawn) return undefined;
    return { sessionId: this.current().sessionId, entryId: null, thenAsked: unanswered };
  }

  private ofEmptyChat({ chatId, isInTab }: ChatHistory, isPrompt: boolean): ChatTarget | undefined {
    const { chatInUse, chatOrigins } = this.state.values;
    // A chat that has been seen before and is empty now: its first request is being edited or retried.
    const origin = this.wasCutOff ? undefined : chatOrigins.find(([id]) => id === chatId)?.[1];
    if (origin) return origin;
    // The editor would have brought back a chat that shows Current, had the user not left it for a new one.
    const isKept =
      chatInUse && !chatInUse.isRedrawn && !this.wasCutOff && samePlace(chatInUse.place, this.current());
    return isPrompt && (isInTab || this.hasSeenChat || isKept) ? NOWHERE : undefined;
  }
}
