import * as vscode from 'vscode';

/** For ids, kinds and counts. Never give it a key, a path from a conversation, or conversation text. */
export const log = vscode.window.createOutputChannel('Coppice', { log: true });
