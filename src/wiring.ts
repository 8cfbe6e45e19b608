// Makes a window's parts, and joins them.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import * as z from 'zod';
import { Actions, type Shared } from './editor/actions';
import { EditorAgents } from './editor/agents/agents';
import { Selection } from './editor/attachments';
import { Attention } from './editor/attention';
import { offerBlameHover } from './editor/blame/hover';
import { registerChat } from './editor/chat/register';
import { FILE_DIALOGS } from './editor/dialogs/after-move';
import { Diffs } from './editor/diffs';
import { DraftFile } from './editor/draft-file';
import { log } from './editor/log';
import { Tabs } from './editor/navigator/tabs';
import { registerPalette } from './editor/palette';
import { supportRecording } from './editor/recording';
import { shownReviewIn } from './editor/review/shown';
import { ReviewView } from './editor/review/view';
import { registerSessionCommands } from './editor/sessions-view/commands';
import { SessionDirectory } from './editor/sessions-view/directory';
import { Keeping } from './editor/sessions-view/keeping';
import { SessionsView } from './editor/sessions-view/view';
import { settings, surroundingsOf, workspaceRoot } from './editor/settings';
import { showStatus } from './editor/status';
import { engineFor, Window } from './editor/window/window';
import { WindowState } from './editor/window/window-state';
import { SessionStore } from './sessions/session-store';
import { StoredBlobs } from './store/blobs';
import { Home } from './store/home';

/** A tab's page keeps which session it shows. */
const tabState = z.object({ sessionId: z.string() });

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
    files: FILE_DIALOGS,
  };
  const window = new Window(engineFor(store, host, state), state);

  const onDemand = <Part extends vscode.Disposable>(load: () => Promise<Part>): (() => Promise<Part>) => {
    let loading: Promise<Part> | undefined;
    return () => (loading ??= load().then((part) => (context.subscriptions.push(part), part)));
  };
  const navigator = onDemand(
    async () => new (await import('./editor/navigator/panel')).NavigatorPanel(context, actions),
  );
  const review = onDemand(
    async () => new (await import('./editor/review/review')).Review(context, actions, reviewView),
  );
  const [diffs, selection, directory] = [
    new Diffs(new StoredBlobs(store.home)),
    new Selection(),
    new SessionDirectory(window),
  ];
  const shared: Shared = {
    agents,
    secrets: context.secrets,
    directory,
    diffs,
    selection,
    review,
    tabs: () => tabs,
    attention: () => attention,
  };
  const actions: Actions = new Actions(window, shared, navigator);
  const tabs = new Tabs(context, actions);
  const attention = new Attention(tabs, actions);
  const keeping = new Keeping(actions, context.globalState);
  const reviewView: ReviewView = new ReviewView(review);
  window.engine.onUnasked = (sessionId, starting) =>
    (tabs.showing(sessionId) ?? actions).reportUnasked(sessionId, starting);

  context.subscriptions.push(
    log,
    agents,
    actions,
    diffs,
    selection,
    attention,
    reviewView,
    registerChat(context, actions),
    registerPalette(actions, tabs),
    registerSessionCommands(actions),
    keeping,
    new SessionsView(window, directory, attention, keeping.consider),
    showStatus(window, attention),
    supportRecording(store.home),
    offerBlameHover(actions),
    vscode.window.registerWebviewPanelSerializer('coppice.graph', {
      async deserializeWebviewPanel(panel) {
        await actions.navigator();
        (await navigator()).revive(panel);
      },
    }),
    vscode.window.registerWebviewPanelSerializer('coppice.tab', {
      async deserializeWebviewPanel(panel, saved) {
        const sessionId = tabState.safeParse(saved).data?.sessionId;
        if (sessionId) await tabs.show(sessionId, panel);
        else panel.dispose();
      },
    }),
  );

  if (existsSync(store.home.copies))
    void import('./editor/leftover-copies').then(({ tendCopies }) => tendCopies(window.engine));
  if (new DraftFile(context, 'comments', z.unknown()).read()) void review();
  const shown = shownReviewIn(context).read();
  if (shown) void review().then((it) => it.reopen(shown));

  // `npm start` sets this the first time.
  if (process.env.COPPICE_WELCOME && !state.values.lastId)
    void vscode.commands.executeCommand('coppice.openSample');

  return window;
}
