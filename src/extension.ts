import type * as vscode from 'vscode';
import type { Window } from './editor/window/window';

let window: Window | undefined;

/** The code loads a chunk at a time, so that other extensions start meanwhile. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  window = (await import('./wiring')).wire(context);
}

export function deactivate(): Promise<void> | undefined {
  return window?.close();
}
