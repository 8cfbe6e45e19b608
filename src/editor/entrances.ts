// The ways into Coppice that have to exist from activation on. Each loads the rest when it is first used.
import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import type { OnDemand } from './on-demand';
import type { Element } from './sessions-view/rows';
import type { SessionsView } from './sessions-view/view';

export interface Views {
  sessions: SessionsView;
  reviveNavigator(panel: vscode.WebviewPanel): Promise<void>;
}

export class Entrances implements vscode.Disposable {
  readonly statusItem = vscode.window.createStatusBarItem(
    'coppice.session',
    vscode.StatusBarAlignment.Right,
    100,
  );
  readonly sessionsView: vscode.TreeView<Element>;
  /** Dispose of them just before the real commands are registered. */
  readonly standInCommands: vscode.Disposable;
  private readonly serializer: vscode.Disposable;

  constructor(views: OnDemand<Views>) {
    Object.assign(this.statusItem, {
      name: 'Coppice Session',
      text: '$(git-branch) Coppice',
      command: 'coppice.showTree',
    });
    this.statusItem.show();

    const changed = new vscode.EventEmitter<void>();
    views.whenLoaded(({ sessions }) => sessions.onDidChangeTreeData(() => changed.fire()));
    this.sessionsView = vscode.window.createTreeView<Element>('coppice.sessions', {
      treeDataProvider: {
        onDidChangeTreeData: changed.event,
        getChildren: async (element) => (await views.load()).sessions.getChildren(element),
        getTreeItem: async (element) => (await views.load()).sessions.getTreeItem(element),
      },
    });

    this.standInCommands = vscode.Disposable.from(
      ...contributes.commands.map(({ command }) =>
        vscode.commands.registerCommand(command, async (...args: unknown[]) => {
          await views.load();
          return vscode.commands.executeCommand(command, ...args);
        }),
      ),
    );
    this.serializer = vscode.window.registerWebviewPanelSerializer('coppice.graph', {
      deserializeWebviewPanel: async (panel) => (await views.load()).reviveNavigator(panel),
    });
  }

  dispose(): void {
    for (const part of [this.statusItem, this.sessionsView, this.standInCommands, this.serializer])
      part.dispose();
  }
}
