import { join } from 'node:path';
import * as vscode from 'vscode';
import { Outbox } from '../../api/page/outbox';
import { type Found, type HostMessage, viewMessage } from '../../api/page/protocol';
import type { Result } from '../../api/wording/result';
import { hashOf } from '../../store/blobs';
import type { Actions, Navigator } from '../actions';
import { log } from '../log';
import { loadPage } from './page';
import { PageLink } from './page-link';
import { UnsentFile } from './unsent-file';

const VIEW_TYPE = 'coppice.graph';

/** The window's one navigator, in the editor area. */
export class NavigatorPanel implements Navigator, vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private outbox: Outbox | undefined;
  /** There is one from when the page says that it is ready. */
  private link: PageLink | undefined;
  private readonly unsent: UnsentFile;
  private readonly onceShown: ((link: PageLink) => void)[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly actions: Actions,
  ) {
    // Not in the workspace's own storage: a window that reloads gets another while the old one is still closing.
    const { workspaceFile, workspaceFolders } = vscode.workspace;
    const name = hashOf(Buffer.from(String(workspaceFile ?? workspaceFolders?.[0]?.uri)));
    this.unsent = new UnsentFile(join(context.globalStorageUri.fsPath, 'unsent', `${name}.json`));
  }

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  reveal(takesFocus: boolean, found?: Found): void {
    if (takesFocus && this.actions.mirror) this.actions.mirror.isInUse = false;
    // What the user is still working in, which may be a chat in a tab, is not to be covered.
    const { viewColumn, activeTab } = vscode.window.tabGroups.activeTabGroup;
    const goesBeside = !takesFocus && activeTab !== undefined;
    // Made anew, since a panel that is moved becomes a preview, which the next file replaces.
    if (goesBeside && !this.isVisible && this.panel?.viewColumn === viewColumn) this.panel.dispose();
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
      VIEW_TYPE,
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
    panel.onDidChangeViewState(() => this.catchUp());
    panel.onDidDispose(() => {
      this.dispose();
      this.panel = undefined;
      this.onceShown.length = 0;
    });
    loadPage(panel.webview, this.context.extensionUri);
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
    await window.restore();
    const unsent = this.unsent.read() ?? window.state.values.unsent;
    if (unsent) this.outbox?.post({ type: 'unsent', unsent });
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
