import * as vscode from 'vscode';
import type { Outcome } from '../../sessions/commands';
import type { Desk } from '../../sessions/desk';
import { causeOf, CoppiceError } from '../../tree/errors';
import type { Actions } from '../actions';
import { offerName } from '../offers';
import { Answerer, shownSession } from './answers';
import { Feed } from './feed';
import { carryOut } from './intents';
import { Outbox } from './outbox';
import { loadPage } from './page';
import { type Act, type Found, type HostMessage, type ViewMessage, viewMessage } from './protocol';

const VIEW_TYPE = 'coppice.graph';

/** The window's one graph, in the editor area. */
export class GraphPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private outbox: Outbox | undefined;
  /** There is one from when the page says that it is ready. */
  private feed: Feed | undefined;
  private pendingReveal: HostMessage | undefined;
  private offered: Outcome | undefined;
  private readonly answerer: Answerer;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly desk: Desk,
    private readonly actions: Actions,
  ) {
    this.answerer = new Answerer(() => actions.lastModel);
  }

  /** Shows the graph at a turn, or at the leaf. The focus stays where it is. */
  show(found?: Found): void {
    const isNew = !this.panel;
    if (this.panel) this.panel.reveal(undefined, true);
    else this.adopt(this.create());
    this.pendingReveal = found || !isNew ? { type: 'reveal', found } : undefined;
    this.catchUp();
  }

  /** Takes over a panel that the editor has kept across a reload. */
  revive(panel: vscode.WebviewPanel): void {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  /** The panel itself is left, for the editor to bring back. */
  dispose(): void {
    this.feed?.dispose();
    this.feed = undefined;
  }

  private create(): vscode.WebviewPanel {
    // A chat in an editor tab is not to be covered by the graph.
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const viewColumn = activeTab && !activeTab.input ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    // Every diff that the graph opens hides it, so it is kept alive.
    return vscode.window.createWebviewPanel(
      VIEW_TYPE,
      'Coppice Tree',
      { viewColumn, preserveFocus: true },
      { retainContextWhenHidden: true },
    );
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    this.outbox = new Outbox((text) => void (this.panel === panel && panel.webview.postMessage(text)));
    panel.iconPath = new vscode.ThemeIcon('git-branch');
    panel.webview.onDidReceiveMessage((message: unknown) => void this.receive(message));
    panel.onDidChangeViewState(() => this.catchUp());
    panel.onDidDispose(() => {
      this.dispose();
      this.panel = undefined;
    });
    loadPage(panel.webview, this.context.extensionUri);
  }

  private catchUp(): void {
    if (!this.feed || !this.panel?.visible) return;
    this.feed.flush();
    this.feed.findDoors();
    if (this.pendingReveal) this.post(this.pendingReveal);
    this.pendingReveal = undefined;
  }

  private post(message: HostMessage): void {
    this.outbox?.post(message);
  }

  private async receive(raw: unknown): Promise<void> {
    const message = viewMessage.safeParse(raw).data;
    try {
      if (!message) throw new CoppiceError('The graph sent a message that Coppice does not know.');
      await this.handle(message);
    } catch (error) {
      const cause = causeOf(error);
      if (message?.type === 'ask') this.post({ type: 'refusal', serial: message.serial, message: cause });
      else this.post({ type: 'outcome', outcome: { message: cause, failed: true, offers: [] } });
    }
  }

  private async handle(message: ViewMessage): Promise<void> {
    const { desk } = this;
    if (message.type === 'ready') {
      await desk.restore();
      this.feed?.dispose();
      this.feed = new Feed(desk, {
        isVisible: () => this.panel?.visible ?? false,
        post: (it) => this.post(it),
      });
      this.catchUp();
    } else if (message.type === 'ask') {
      const value = await this.answerer.answer(shownSession(desk, message.sessionId), message.question);
      this.post({ type: 'answer', serial: message.serial, value });
    } else await this.act(message);
  }

  private async act(act: Act): Promise<void> {
    const outcome = await carryOut(this.actions, act, this.offered);
    // A redrawn chat takes the focus, and these come several in a row.
    if (act.intent.type === 'undo' || act.intent.type === 'redo') this.panel?.reveal();
    if (!outcome?.message || outcome.type === 'armed') return;
    this.offered = outcome;
    this.feed?.flush();
    const { message, offers = [] } = outcome;
    this.post({
      type: 'outcome',
      outcome: { message, failed: outcome.type === 'failed', offers: offers.map(offerName) },
    });
  }
}
