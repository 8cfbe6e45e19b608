import * as vscode from 'vscode';
import { Outbox } from '../../api/page/outbox';
import { type Found, type HostMessage, viewMessage } from '../../api/page/protocol';
import type { Result } from '../../api/wording/result';
import { type Unsent, unsent } from '../../tree/draft';
import { clip } from '../../tree/text';
import type { Actions, Navigator } from '../actions';
import { DraftFile } from '../draft-file';
import { log } from '../log';
import { loadPage } from './page';
import { PageLink } from './page-link';

const VIEW_TYPES = { navigator: 'coppice.graph', tab: 'coppice.tab' };

const LONGEST_TAB_TITLE = 24;

/** The window's navigator in the editor area, or a tab that shows one more session beside it. */
export class NavigatorPanel implements Navigator, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private outbox: Outbox | undefined;
  /** There is one from when the page says that it is ready. */
  private link: PageLink | undefined;
  private readonly unsent: DraftFile<Unsent>;
  private readonly onceShown: ((link: PageLink) => void)[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly actions: Actions,
    private readonly tab?: { sessionId: string; onClosed(): void },
  ) {
    this.unsent = new DraftFile(context, 'unsent', unsent, tab?.sessionId);
    if (tab) actions.window.current.changes.subscribe(() => this.retitle());
  }

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  get isActive(): boolean {
    return this.panel?.active ?? false;
  }

  reveal(takesFocus: boolean, found?: Found): void {
    if (takesFocus && this.actions.mirror) this.actions.mirror.isInUse = false;
    // What the user is still working in, which may be a chat in a tab, is not to be covered.
    const { viewColumn, activeTab } = vscode.window.tabGroups.activeTabGroup;
    const goesBeside = (!takesFocus || !!this.tab) && activeTab !== undefined;
    // Made anew, since a panel that is moved becomes a preview, which the next file replaces.
    if (goesBeside && !this.tab && !this.isVisible && this.panel?.viewColumn === viewColumn)
      this.panel.dispose();
    if (this.panel) this.panel.reveal(undefined, !takesFocus);
    else this.adopt(this.create(takesFocus, goesBeside));
    this.post({ type: 'reveal', found, takesFocus });
  }

  show(result: Result): void {
    this.whenShown((link) => link.show(result));
  }

  post(message: HostMessage): void {
    this.whenShown(() => this.outbox?.post(message));
  }

  /** Takes over a panel that the editor has kept across a reload. */
  revive(panel: vscode.WebviewPanel): void {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  /** The panel itself is left, for the editor to bring back. */
  dispose(): void {
    this.link?.dispose();
    this.link = undefined;
  }

  private create(takesFocus: boolean, goesBeside: boolean): vscode.WebviewPanel {
    const viewColumn = goesBeside ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    // A diff that the navigator opens may hide it, so it is kept alive.
    return vscode.window.createWebviewPanel(
      this.tab ? VIEW_TYPES.tab : VIEW_TYPES.navigator,
      'Coppice',
      { viewColumn, preserveFocus: !takesFocus },
      { retainContextWhenHidden: true },
    );
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    this.outbox = new Outbox((text) => void (this.panel === panel && panel.webview.postMessage(text)));
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    panel.webview.onDidReceiveMessage((message: unknown) => void this.receive(message));
    panel.onDidChangeViewState(() => {
      this.catchUp();
      this.actions.window.changes.fire();
    });
    panel.onDidDispose(() => {
      this.dispose();
      this.panel = undefined;
      this.onceShown.length = 0;
      this.tab?.onClosed();
    });
    if (this.tab) this.retitle();
    loadPage(panel.webview, this.context.extensionUri);
  }

  private retitle(): void {
    const title = this.actions.window.current.session?.tree.title ?? 'New session';
    if (this.panel && this.panel.title !== clip(title, LONGEST_TAB_TITLE))
      this.panel.title = clip(title, LONGEST_TAB_TITLE);
  }

  private whenShown(action: (link: PageLink) => void): void {
    this.onceShown.push(action);
    this.catchUp();
  }

  private catchUp(): void {
    const { link } = this;
    if (!link || !this.isVisible) return;
    link.feed.flush();
    link.feed.findForkLinks();
    for (const action of this.onceShown.splice(0)) action(link);
  }

  private async receive(raw: unknown): Promise<void> {
    const message = viewMessage.safeParse(raw).data;
    if (!message) return log.error('The navigator sent a message that Coppice does not know.');
    if (message.type !== 'ready') return this.link?.receive(message);
    const { window } = this.actions;
    await window.reopen();
    const draft = this.unsent.read() ?? (this.tab ? undefined : window.state.values.unsent);
    if (draft) this.outbox?.post({ type: 'unsent', unsent: draft });
    this.link?.dispose();
    this.link = new PageLink(
      this.actions,
      {
        isVisible: () => this.isVisible,
        post: (it) => this.outbox?.post(it),
      },
      this.unsent,
    );
    this.catchUp();
  }
}
