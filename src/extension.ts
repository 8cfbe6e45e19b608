// Activation only registers the ways in. The parts behind them load when one is used, or once the editor has started.
import type * as vscode from 'vscode';
import { registerChat } from './editor/chat/register';
import { Entrances } from './editor/entrances';
import { log } from './editor/log';
import { onDemand } from './editor/on-demand';
import type { Parts } from './wiring';

/** Where Coppice has never been used, only its background work is waiting. */
const UNUSED_DELAY_MS = 3000;

let loaded: Parts | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const parts = onDemand(
    async (): Promise<Parts> => (loaded = (await import('./wiring')).wire(context, entrances)),
  );
  const entrances: Entrances = new Entrances(parts);
  const isInUse = context.workspaceState.keys().length > 0 || process.env.COPPICE_WELCOME;
  const timer = setTimeout(() => void parts.load(), isInUse ? 0 : UNUSED_DELAY_MS);
  context.subscriptions.push(log, entrances, registerChat(context, parts), {
    dispose: () => clearTimeout(timer),
  });
}

export function deactivate(): Promise<void> | undefined {
  return loaded?.window.close();
}
