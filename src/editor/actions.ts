// The editor's way to the window: it asks what a command lacks, runs it, and shows what came of it.
import * as vscode from 'vscode';
import type { Command } from '../api/commands';
import type { Found, HostMessage } from '../api/page/protocol';
import { failure } from '../api/wording/failure';
import { isWarning, type Offer, type Result } from '../api/wording/result';
import { runBegun } from '../api/wording/runs';
import type { Engine } from '../engine/engine';
import type { Session } from '../sessions/session';
import { previewOf } from '../tree/text';
import { whenDeleted } from './deletion';
import type { EditorContext } from './dialogs/context';
import { forMessage } from './inert';
import { log } from './log';
import type { Sender } from './window/dispatch';
import { type Outcome, type Place, samePlace } from './window/place';
import type { Window } from './window/window';

export type Surface = 'navigator' | 'chat' | 'palette';

export interface Navigator {
  readonly isVisible: boolean;
  readonly isActive: boolean;
  reveal(takesFocus: boolean, found?: Found): void;
  show(result: Result): void;
  /** It waits until the page is showing. */
  post(message: HostMessage): void;
}

/** The editor's chat panel, where there is one. */
export interface Mirror {
  /** The user's last prompt or command came from it, and the navigator has not had the focus since. */
  isInUse: boolean;
  /** Resolves with whether it now shows the outcome. */
  redraw(outcome: Outcome): Promise<boolean>;
}

const OPENS_SESSION = new Set<Command['type']>(['resume', 'follow', 'openSample', 'import']);

/** What the window's navigator and its tabs have in common. */
export type Shared = Pick<
  EditorContext,
  'agents' | 'secrets' | 'directory' | 'diffs' | 'selection' | 'tabs' | 'attention' | 'review'
>;

export class Actions implements vscode.Disposable {
  mirror: Mirror | undefined;
  private loaded: Navigator | undefined;
  private readonly watching: vscode.Disposable;

  constructor(
    readonly window: Window,
    readonly shared: Shared,
    private readonly loadNavigator: () => Promise<Navigator>,
  ) {
    // The navigator has a banner for it.
    this.watching = whenDeleted(window, (outcome) => this.loaded?.isVisible || this.report(outcome));
  }

  /** What a dialog may use. */
  get context(): EditorContext {
    return {
      ...this.shared,
      window: this.window,
      navigator: () => this.navigator(),
      run: (...given) => this.run(...given),
      report: (outcome) => this.report(outcome),
    };
  }

  /** The session that the user has before their eyes here, in the navigator or in the chat. */
  get sessionInSight(): string | undefined {
    return this.loaded?.isVisible || this.mirror?.isInUse ? this.window.current.session?.id : undefined;
  }

  get hasFocus(): boolean {
    return this.loaded?.isActive ?? false;
  }

  /** For a run that no command began. */
  readonly reportUnasked: NonNullable<Engine['onUnasked']> = (sessionId, starting) => {
    const at = { sessionId, entryId: null };
    starting.then(
      (started) => started && this.report({ ...runBegun(started), from: at, place: at, isAtLeaf: true }),
      (error: unknown) => this.report(this.window.refusal(error, { at })),
    );
  };

  async navigator(): Promise<Navigator> {
    return (this.loaded ??= await this.loadNavigator());
  }

  /** Undefined when the user backs out of a dialog. Showing the outcome is up to the caller. */
  async run(command: Command, sender: Sender, surface: Surface): Promise<Outcome | undefined> {
    const { runWithDialogs } = await import('./dialogs/dialogs');
    const outcome = await runWithDialogs(this.context, command, sender).catch((error: unknown) =>
      this.window.refusal(error, sender),
    );
    if (!outcome) return undefined;
    log.info(`${command.type}: ${outcome.type}, in ${outcome.place.sessionId ?? 'no session'}`);

    const isOpening =
      (OPENS_SESSION.has(command.type) && outcome.type === 'moved') || outcome.type === 'started';
    const isNew = command.type === 'new' && !this.mirror?.isInUse;
    if (command.type === 'tree' || ((isOpening || isNew) && surface === 'palette')) {
      (await this.navigator()).reveal(surface !== 'chat');
    }
    return outcome;
  }

  /** An offer holds where it was made, or if it is a lasting one, anywhere in that session. */
  async accept(
    { command, isLasting }: Offer,
    offeredAt: Place,
    surface: Surface,
  ): Promise<Outcome | undefined> {
    if (isLasting || command.type === 'confirm')
      return this.run(command, { at: { sessionId: offeredAt.sessionId } }, surface);
    return (await this.refuseIfLeft(offeredAt)) ?? this.run(command, {}, surface);
  }

  async refuseIfLeft(offeredAt: Place): Promise<Outcome | undefined> {
    const { place } = await this.window.run({ type: 'cancel' });
    const message = 'The current turn has changed since that was offered, so nothing was done.';
    return samePlace(place, offeredAt) ? undefined : this.window.atCurrent({ type: 'failed', message });
  }

  /** Shows an outcome where the user is looking. A notification may wait for ever, so this does not. */
  report(outcome: Outcome | undefined, surface: Surface = 'palette'): void {
    if (outcome) this.tell(outcome, surface).catch((error: unknown) => log.error(failure(error).message));
  }

  dispose(): void {
    this.watching.dispose();
  }

  private async tell(outcome: Outcome, surface: Surface): Promise<void> {
    const { window, mirror, loaded } = this;
    if (outcome.type === 'started') {
      const { message, files } = outcome;
      if (message) this.loaded?.show({ type: 'done', message, files });
      const result = await outcome.finished;
      const place = { sessionId: outcome.run.session.id, entryId: outcome.run.at };
      // How a reply ended stands in the conversation itself.
      const isInSight = this.loaded?.isVisible && samePlace(place, window.current.place);
      if (!isInSight) return this.notify({ ...outcome, ...this.byName(result, outcome.run.session), place });
      return outcome.run.hasMishap ? undefined : this.loaded?.show(result);
    }
    const isMirrored = outcome.type === 'moved' && mirror?.isInUse;
    if (isMirrored && (await mirror.redraw(outcome))) return;
    if (outcome.isQuiet) return undefined;
    const isForNavigator =
      surface === 'navigator' || (surface === 'palette' && !mirror?.isInUse && loaded?.isVisible);
    if (isForNavigator && outcome.place.sessionId === window.current.place.sessionId)
      return loaded?.show(outcome);
    return this.notify(outcome);
  }

  /** What is said of a session that the window has left has to say which. */
  private byName(result: Result, { id, tree }: Session): Result {
    if (!result.message || id === this.window.current.session?.id) return result;
    const show: Offer = { title: 'Show', command: { type: 'resume', target: id }, isLasting: true };
    const offers = [show, ...(result.offers ?? []).filter(({ isLasting }) => isLasting)];
    return { ...result, message: `“${previewOf(tree.title, 60)}”: ${result.message}`, offers };
  }

  private async notify(outcome: Outcome): Promise<void> {
    const { message, offers = [], place } = outcome;
    if (!message) return;
    const show = isWarning(outcome) ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    const title = await show(forMessage(message), ...offers.map((offer) => offer.title));
    const chosen = offers.find((offer) => offer.title === title);
    if (chosen) this.report(await this.accept(chosen, place, 'palette'));
  }
}
