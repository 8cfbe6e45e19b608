// The Sessions view's menu. The editor hands each command the item that it was invoked on.
import * as vscode from 'vscode';
import type { Outcome } from '../../sessions/commands';
import type { Actions } from '../actions';
import { forMessage } from '../inert';
import { askForTitle } from '../pickers/ask';
import type { SessionItem } from './item';

export function registerSessionCommands(actions: Actions): vscode.Disposable {
  const commands: Record<string, (item: SessionItem) => Promise<Outcome | undefined>> = {
    async open(item) {
      const outcome = await actions.enter(item.open);
      if (outcome?.type === 'moved') await actions.surfaces.showTree();
      return outcome;
    },
    async rename({ id, title }) {
      const command = await askForTitle(title, id);
      return command && actions.run(command);
    },
    pin: ({ id }) => actions.run({ type: 'pin', sessionId: id, pinned: true }),
    unpin: ({ id }) => actions.run({ type: 'pin', sessionId: id, pinned: false }),
    archive: ({ id }) => actions.run({ type: 'archive', sessionId: id, archived: true }),
    unarchive: ({ id }) => actions.run({ type: 'archive', sessionId: id, archived: false }),
    export: ({ id }) => actions.export('', { sessionId: id }),
    async delete({ id, title }) {
      const detail = 'Every branch of it goes, and this cannot be undone. Its forks are not harmed.';
      const sure = await vscode.window.showWarningMessage(
        forMessage(`Delete “${title}”?`),
        { modal: true, detail },
        'Delete',
      );
      return sure && actions.run({ type: 'delete', sessionId: id });
    },
  };

  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`coppice.sessions.${name}`, async (item: SessionItem) => {
        const outcome = await command(item);
        // The view itself shows what was renamed, pinned, archived or deleted.
        if (outcome?.type !== 'done' || name === 'export') void actions.report(outcome);
      }),
    ),
  );
}
