// Makes a window's parts, and joins them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Actions } from './editor/actions';
import { offerBlameHover } from './editor/blame/hover';
import { registerChat } from './editor/chat/register';
import { FILE_DIALOGS } from './editor/file-dialogs';
import { log } from './editor/log';
import { EditorAgents } from './editor/models/agents';
import type { NavigatorPanel } from './editor/navigator/panel';
import { registerPalette } from './editor/palette';
import { supportRecording } from './editor/recording';
import { registerSessionCommands } from './editor/sessions-view/commands';
import { Keeping } from './editor/sessions-view/keeping';
import { SessionsView } from './editor/sessions-view/view';
import { settings, surroundingsOf, workspaceRoot } from './editor/settings';
import { showStatus } from './editor/status';
import { Window } from './editor/window/window';
import { WindowState } from './editor/window/window-state';
import { SessionStore } from './sessions/session-store';
import { Home } from './store/home';

export function wire(context: vscode.ExtensionContext): Window {
  const store = new SessionStore(
    new Home(settings.home()),
    `the VS Code window “${vscode.workspace.name ?? 'with no folder'}”`,
  );
  const state = new WindowState(context.workspaceState);
  const agents = new EditorAgents(context.secrets, state);
  const host = {
    workspace: workspaceRoot(),
    isTrusted: () => vscode.workspace.isTrusted,
    surroundings: () => surroundingsOf(context),
    agents,
    syncScript: join(__dirname, 'sync-worker.cjs'),
    files: FILE_DIALOGS,
  };
  const window = new Window(store, host, state);

  let loading: Promise<NavigatorPanel> | undefined;
  const navigator = (): Promise<NavigatorPanel> =>
    (loading ??= import('./editor/navigator/panel').then(({ NavigatorPanel }) => {
      const panel = new NavigatorPanel(context, actions);
      context.subscriptions.push(panel);
      return panel;
    }));
  const actions: Actions = new Actions(window, agents, context.secrets, navigator);
  const keeping = new Keeping(window, actions.directory, context.globalState);

  context.subscriptions.push(
    log,
    agents,
    actions,
    registerChat(context, actions),
    registerPalette(actions),
    registerSessionCommands(actions),
    keeping,
    new SessionsView(window, actions.directory, keeping.consider),
    showStatus(window),
    supportRecording(store.home),
    offerBlameHover(actions),
    vscode.window.registerWebviewPanelSerializer('coppice.graph', {
      async deserializeWebviewPanel(panel) {
        await actions.navigator();
        (await navigator()).revive(panel);
      },
    }),
  );

  if (existsSync(store.home.copies))
    void import('./editor/leftover-copies').then(({ tendCopies }) => tendCopies(window.engine));

  // `npm start` sets this the first time.
  if (process.env.COPPICE_WELCOME && !state.values.lastId)
    void vscode.commands.executeCommand('coppice.openSample');

  return window;
}
