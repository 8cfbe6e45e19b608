// The Sessions view's menu. The editor hands each command the item that it was invoked on.
import * as vscode from 'vscode';
import type { Command } from '../../api/commands';
import { TRASH_DAYS } from '../../store/trash';
import type { Actions } from '../actions';
import { forMessage } from '../inert';
import type { SessionItem } from './item';

/** Each acts on the item's session, wherever the window is. */
const ON_ITEM: Record<string, Command> = {
  rename: { type: 'name' },
  pin: { type: 'pin', pinned: true },
  unpin: { type: 'pin', pinned: false },
  archive: { type: 'archive', archived: true },
  unarchive: { type: 'archive', archived: false },
  export: { type: 'export' },
};

export function registerSessionCommands(actions: Actions): vscode.Disposable {
  const register = (name: string, handle: (item: SessionItem) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(`coppice.sessions.${name}`, handle);

  return vscode.Disposable.from(
    ...Object.entries(ON_ITEM).map(([name, command]) =>
      register(name, async ({ id }) => {
        const outcome = await actions.run(command, { at: { sessionId: id } }, 'palette');
        // The view itself shows what was renamed, pinned or archived.
        if (outcome?.type !== 'done' || name === 'export') actions.report(outcome);
      }),
    ),
    register('open', async ({ open }) => actions.report(await actions.run(open, {}, 'palette'))),
    register('openTab', ({ id }) => actions.shared.tabs().show(id)),
    register('delete', async ({ id, title }) => {
      const detail = `Every branch of it goes to the trash, which keeps it for ${TRASH_DAYS} days. Its forks and its agent’s own files are not harmed.`;
      const answer = await vscode.window.showWarningMessage(
        forMessage(`Delete “${title}”?`),
        { modal: true, detail },
        'Delete',
        'Delete Forever…',
      );
      if (answer)
        actions.report(
          await actions.run(
            { type: answer === 'Delete' ? 'delete' : 'deleteForever', sessionId: id },
            {},
            'palette',
          ),
        );
    }),
  );
}
