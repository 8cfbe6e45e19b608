// One loaded page's side of the protocol: what it is told, and what it asks.
import { type Command, parseCommand } from '../../api/commands';
import { SessionAnswers } from '../../api/page/answers';
import { Feed, type View } from '../../api/page/feed';
import { isSessionQuestion, type Taken, type ViewMessage } from '../../api/page/protocol';
import type { Unsent } from '../../api/page/views';
import { parseSlash } from '../../api/slash';
import { isWarning, type Result } from '../../api/wording/result';
import { folderFor } from '../../engine/host';
import type { Session } from '../../sessions/session';
import { causeOf, CoppiceError } from '../../tree/errors';
import type { Actions } from '../actions';
import type { DraftFile } from '../draft-file';
import { log } from '../log';
import { searchThread } from '../searching';
import { agentFolders } from '../settings';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import { openInEditor } from './open';
import { SetupFeed } from './setup';
import { WindowAnswers } from './window-answers';

/** These mean the same whichever turn is Current, so a stale view does not matter. */
const ANYWHERE = new Set<Command['type']>([
  'diff',
  'openFile',
  'stop',
  'followUp',
  'approve',
  'unqueue',
  'steer',
  'takeOver',
  'cancel',
  'chooseAgent',
  'addEndpoint',
  'addAgent',
  'setUpAgent',
  'signIn',
  'setAgentOption',
  'resume',
  'new',
  'openSample',
  'openTab',
]);

export class PageLink {
  readonly feed: Feed;
  private readonly sessionAnswers = new SessionAnswers((sessionId, query) => {
    const { window } = this.actions;
    return searchThread(window).propose(agentFolders(window.engine.host), sessionId, query);
  });
  private readonly windowAnswers: WindowAnswers;
  private readonly setup: SetupFeed;

  constructor(
    private readonly actions: Actions,
    private readonly view: View,
    private readonly unsent: DraftFile<Unsent>,
  ) {
    const { window, selection } = actions.context;
    this.feed = new Feed(window, view);
    this.windowAnswers = new WindowAnswers(window, selection);
    this.setup = new SetupFeed(actions, (setup) => view.post({ type: 'setup', setup }));
  }

  async receive(message: Exclude<ViewMessage, { type: 'ready' }>): Promise<void> {
    try {
      const value = await this.handle(message);
      if ('serial' in message) this.view.post({ type: 'answer', serial: message.serial, value });
    } catch (error) {
      if ('serial' in message)
        this.view.post({ type: 'refusal', serial: message.serial, message: causeOf(error) });
      else this.show({ type: 'failed', message: causeOf(error) });
    }
  }

  show(result: Result): void {
    this.feed.flush();
    if (result.type === 'moved' && result.draft) this.view.post({ type: 'offer-draft', draft: result.draft });
    // An armed rewind is part of the session's state.
    if (!result.message || result.type === 'armed') return;
    const { message, offers = [] } = result;
    this.view.post({ type: 'notice', notice: { message, failed: isWarning(result), offers } });
  }

  dispose(): void {
    for (const part of [this.feed, this.setup]) part.dispose();
  }

  private async handle(message: Exclude<ViewMessage, { type: 'ready' }>): Promise<unknown> {
    const { window } = this.actions;
    switch (message.type) {
      case 'ask': {
        const { question, sessionId } = message;
        if (!isSessionQuestion(question)) return this.windowAnswers.answer(question);
        const session = this.shownSession(sessionId);
        return this.sessionAnswers.answer(session, window.engine.runs.in(session), question);
      }
      case 'command': {
        const command = parseCommand(message.command);
        if (!command) throw new CoppiceError('The navigator sent a command that Coppice does not know.');
        return this.run(command, message.shown);
      }
      case 'submit': {
        const { draft, after, insteadOf, shown, ways } = message;
        const slash = insteadOf ? undefined : await this.slashIn(draft.text);
        // A command typed below another branch acts where the prompt would have gone.
        const entryId =
          slash && after ? this.shownSession(shown.sessionId).tree.turn(after)?.last.head.id : undefined;
        const isPlain = !ways && after === undefined && insteadOf === undefined;
        const asked = ways ? { type: 'try' as const, ...ways } : { type: 'prompt' as const };
        const prompt: Command =
          isPlain && window.current.session?.run
            ? { type: 'enqueue', ...draft }
            : { ...asked, ...draft, after, insteadOf };
        const isAside = slash?.type === 'btw';
        const outcome = await this.run(
          isAside ? { ...slash, attachments: draft.attachments } : (slash ?? prompt),
          shown,
          entryId,
        );
        return (
          outcome?.type === 'failed' ? 'refused' : slash && !isAside ? 'as command' : 'as prompt'
        ) satisfies Taken;
      }
      case 'open': {
        const session = this.shownSession(message.sessionId);
        return openInEditor(
          this.actions.shared.diffs,
          session,
          folderFor(window.engine.host, session)?.root ?? null,
          message.opening,
        );
      }
      case 'focused':
        if (this.actions.mirror) this.actions.mirror.isInUse = false;
        return undefined;
      case 'unsent':
        return this.keepUnsent(message.unsent);
    }
  }

  /** It is still in the box, so a full disk is no reason to interrupt the typing. */
  private keepUnsent(unsent: Unsent): void {
    try {
      this.unsent.keep(unsent);
    } catch (error) {
      log.warn(`The draft was not saved: ${causeOf(error)}.`);
    }
  }

  private async slashIn(text: string): Promise<Command | undefined> {
    try {
      return this.actions.shared.agents.isOwnCommand(this.setup.agentId, text)
        ? undefined
        : parseSlash(text.trimEnd());
    } catch (error) {
      await this.actions.window.run({ type: 'cancel' });
      throw error;
    }
  }

  private async run(
    command: Command,
    shown: NonNullable<Sender['shown']>,
    entryId?: string,
  ): Promise<Outcome | undefined> {
    const at = entryId === undefined ? undefined : { sessionId: shown.sessionId, entryId };
    const outcome = await this.actions.run(
      command,
      { at, shown: ANYWHERE.has(command.type) ? undefined : shown },
      'navigator',
    );
    if (outcome) this.actions.report(outcome, 'navigator');
    return outcome;
  }

  private shownSession(id: string | null): Session {
    const { session } = this.actions.window.current;
    if (session?.id !== id)
      throw new CoppiceError('The window has left the session that was shown, so nothing was done.');
    return session;
  }
}
