import * as vscode from 'vscode';
import * as z from 'zod';
import { type Command, parseCommand } from '../../../api/commands';
import type { Draft } from '../../../tree/draft';
import { turnName } from '../../../tree/turn-name';
import type { Actions, Mirror } from '../../actions';
import { log } from '../../log';
import { type Outcome, place, samePlace } from '../../window/place';
import { DrawnChats } from './drawn-chats';
import { ACCEPT_COMMAND, fillInput } from './editor-commands';

/** The editor has to take a response before its chat is replaced or its input box is filled. */
const SETTLE_MS = 100;

const offered = z.object({ title: z.string(), command: z.unknown(), isLasting: z.boolean().optional() });

/**
 * Shows the path in the chat panel after a move. Drawing takes the focus, so it is done only while the
 * panel is where the user works. Nothing depends on it: a chat that is not redrawn goes on from Current.
 */
export class ChatMirror implements Mirror, vscode.Disposable {
  isInUse = false;
  /** A prompt that was refused or rewound, and is back in the input box. */
  returned: Draft | undefined;
  private isRefused = false;
  private requests = 0;
  private answering = 0;
  private readonly chats: DrawnChats;
  private readonly accepting = vscode.commands.registerCommand(
    ACCEPT_COMMAND,
    (offer: unknown, at: unknown) => this.accept(offer, at),
  );

  constructor(
    context: vscode.ExtensionContext,
    private readonly actions: Actions,
  ) {
    this.chats = new DrawnChats(context);
  }

  /** A redraw would cancel a response that is under way. */
  async during<T>(response: Promise<T>): Promise<T> {
    this.requests++;
    this.answering++;
    return response.finally(() => this.answering--);
  }

  async redraw(outcome: Outcome): Promise<boolean> {
    const { window } = this.actions;
    const { session } = window.current;
    const { requests } = this;
    const markId = crypto.randomUUID();
    const { exchangesFor } = await import('./exchanges');
    const exchanges = session ? await exchangesFor(session, outcome, markId) : [];
    if (
      !this.isInUse ||
      this.answering > 0 ||
      this.requests !== requests ||
      !samePlace(outcome.place, window.current.place)
    )
      return false;

    const from = `from ${session ? turnName(session.tree, outcome.place.entryId) : 'the start'}`;
    const isDrawn = await this.chats.show(session?.tree.title ?? 'New session', from, exchanges);
    if (isDrawn) window.chats.redrawn(outcome.place, markId);
    await this.refill(outcome);
    return isDrawn;
  }

  /** For a chat's own request. One in an editor tab cannot be redrawn, and only gets its draft. */
  redrawSoon(outcome: Outcome): void {
    const hasDraft = outcome.type === 'moved' && outcome.draft !== undefined;
    this.soon(() => (this.isInUse ? this.redraw(outcome) : hasDraft && this.refill(outcome)));
  }

  /** An Edit stops a reply too, and then the next request is already on its way. */
  redrawAfterStop(outcome: Outcome): void {
    this.soon(
      () => (this.isInUse ? this.redraw(outcome) : this.actions.report({ ...outcome, type: 'done' })),
      5 * SETTLE_MS,
    );
  }

  giveBack(draft: Draft): void {
    [this.returned, this.isRefused] = [draft, true];
    this.soon(() => fillInput(draft.text, false));
  }

  dispose(): void {
    this.chats.dispose();
    this.accepting.dispose();
  }

  private soon(work: () => unknown, delay = SETTLE_MS): void {
    const { requests } = this;
    setTimeout(() => {
      if (this.requests === requests)
        Promise.resolve(work()).catch(() => log.warn('The path could not be read for a redraw.'));
    }, delay);
  }

  private async refill(outcome: Outcome): Promise<void> {
    const draft = outcome.type === 'moved' ? outcome.draft : undefined;
    if (draft || !this.isRefused) [this.returned, this.isRefused] = [draft, false];
    await fillInput(this.returned?.text ?? '', false);
  }

  /** A button or link in a chat. Chats outlive releases, so what comes back may be from another. */
  private async accept(raw: unknown, rawPlace: unknown): Promise<void> {
    const { actions } = this;
    const [offer, at] = [offered.safeParse(raw).data, place.safeParse(rawPlace).data];
    const command = parseCommand(offer?.command);
    if (!offer || !command || !at)
      return actions.report(
        actions.window.atCurrent({ type: 'failed', message: 'That is no longer on offer.' }),
        'chat',
      );
    const slash = asSlash(command);
    if (slash === undefined)
      return actions.report(await actions.accept({ ...offer, command }, at, 'chat'), 'chat');
    // Only a request can stream into the chat.
    const refusal = await actions.refuseIfLeft(at);
    if (refusal || !(await fillInput(slash, true)))
      actions.report(refusal ?? (await actions.run(command, {}, 'palette')), 'chat');
  }
}

function asSlash(command: Command): string | undefined {
  if (command.type === 'carry') return `/carry ${command.turn ?? ''}`;
  return command.type === 'continue' || command.type === 'compact' ? `/${command.type}` : undefined;
}
