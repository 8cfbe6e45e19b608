// The palette's commands, from the table. Each takes what would follow its slash command as an optional argument.
import * as vscode from 'vscode';
import { DECLARED, withArgument } from '../api/commands';
import type { Actions } from './actions';
import type { Tabs } from './navigator/tabs';

// Menus pass their own objects to a command.
const typed = (argument: unknown): string =>
  typeof argument === 'string' || typeof argument === 'number' ? String(argument).trim() : '';

export function registerPalette(main: Actions, tabs: Tabs): vscode.Disposable {
  const registered = DECLARED.flatMap(([name, { palette }]) => {
    const run = async (argument: unknown): Promise<void> => {
      const actions = tabs.all.find((it) => it.hasFocus) ?? main;
      actions.report(await actions.run(withArgument(name, typed(argument)), {}, 'palette'));
    };
    return palette ? vscode.commands.registerCommand(`coppice.${palette.id ?? name}`, run) : [];
  });
  return vscode.Disposable.from(...registered);
}
