// What the editor shows of the session at all times: the status bar item, and which commands can work.
import * as vscode from 'vscode';
import type { Access } from '../sessions/session';
import { lastRestored } from '../tree/file-undo';
import { canContinue, retraceTargets } from '../tree/moves';
import { clip, count } from '../tree/text';
import { turnName } from '../tree/turn-name';
import { taskFolderOf } from '../workspace/copies/task-folder';
import type { Attention } from './attention';
import { forLabel } from './inert';
import type { Window } from './window/window';

const ICONS: Record<Access['type'], string> = {
  writer: 'git-branch',
  free: 'git-branch',
  held: 'lock',
  'read-only': 'lock',
  deleted: 'trash',
  foreign: 'eye',
};
const SETTLE_MS = 50;

export function showStatus(window: Window, attention: Attention): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('coppice.session', vscode.StatusBarAlignment.Right, 100);
  Object.assign(item, { name: 'Coppice Session', command: 'coppice.showTree' });
  const calling = vscode.window.createStatusBarItem(
    'coppice.attention',
    vscode.StatusBarAlignment.Right,
    101,
  );
  Object.assign(calling, { name: 'Coppice Sessions That Need You', command: 'coppice.nextWaiting' });
  const contexts = new Map<string, boolean>();
  let pending: NodeJS.Timeout | undefined;

  function update(): void {
    pending = undefined;
    const { session } = window.current;
    const { current } = window.state.values;
    const isWaiting = window.engine.runs.approvals.waiting.some(({ run }) => run.session === session);
    const { calls } = attention;
    calling.text = `$(bell-dot) ${calls.length}`;
    calling.tooltip = `${count(calls.length, 'session needs', 'sessions need')} you. Go to the next`;
    if (calls.length > 0) calling.show();
    else calling.hide();
    const icon = isWaiting
      ? 'bell-dot'
      : session?.runningTurnIds.length
        ? 'loading~spin'
        : ICONS[session?.access.type ?? 'free'];
    const where = session ? ` · ${turnName(session.tree, session.tree.leafId)}` : '';
    item.text = `$(${icon}) ${current ? forLabel(clip(current.title, 28)) : 'Coppice'}${where}`;
    item.tooltip = current ? `Coppice session: ${current.title}\nShow its tree` : 'Open Coppice';

    for (const [key, value] of Object.entries(possibilities(window))) {
      if (contexts.get(key) !== value)
        void vscode.commands.executeCommand('setContext', `coppice.${key}`, value);
      contexts.set(key, value);
    }
  }

  update();
  item.show();
  const subscriptions = [window, attention].map(({ changes }) =>
    changes.subscribe(() => void (pending ??= setTimeout(update, SETTLE_MS))),
  );
  return vscode.Disposable.from(item, calling, ...subscriptions, { dispose: () => clearTimeout(pending) });
}

function possibilities({ current: { session }, state, engine: { runs } }: Window): Record<string, boolean> {
  const tree = session?.tree;
  const targets = tree && retraceTargets(tree);
  return {
    hasSession: state.values.current !== undefined,
    isRunning: runs.in(session).length > 0,
    isInWorktree: session !== undefined && taskFolderOf(session.home, session.id) !== undefined,
    isHeld: session?.access.type === 'held',
    canUndo: targets?.undo !== undefined,
    canRedo: targets?.redo !== undefined,
    canContinue: tree !== undefined && !session?.run && canContinue(tree, tree.leafId),
    hasFiles: tree !== undefined && tree.fileEntries.length > 0,
    broughtFiles: tree !== undefined && lastRestored(tree) !== undefined,
  };
}
