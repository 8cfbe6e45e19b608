import * as vscode from 'vscode';
import type { Command } from '../../sessions/commands';
import type { Desk } from '../../sessions/desk';
import type { SessionDirectory } from '../sessions/directory';
import { pickFork, pickRewind, pickTurn } from './turns';

/** Asks for the argument that a bare verb lacks. Undefined when the user backs out. */
export async function askFor(
  verb: 'branch' | 'rewind' | 'fork' | 'label' | 'name',
  desk: Desk,
  directory: SessionDirectory,
): Promise<Command | undefined> {
  switch (verb) {
    case 'branch': {
      const turn = await pickTurn(desk.current().tree, desk.leafId, 'Branch from which turn?');
      return turn === undefined ? undefined : { type: 'branch', turn };
    }
    case 'rewind':
      return pickRewind(desk.current().tree, desk.leafId);
    case 'fork':
      return pickFork(desk, directory);
    case 'label':
      return askForLabel(desk);
    case 'name':
      return askForTitle(desk.current().tree.title);
  }
}

export async function askForLabel(desk: Desk, turn?: string): Promise<Command | undefined> {
  const { tree } = desk.current();
  const label = await askForText(
    'Label of the turn',
    tree.labels.get(turn ?? tree.turn(desk.leafId)?.id ?? ''),
  );
  return label === undefined ? undefined : { type: 'label', turn, label };
}

export async function askForTitle(current: string, sessionId?: string): Promise<Command | undefined> {
  const title = await askForText('Title of the session', current);
  return title === undefined ? undefined : { type: 'name', sessionId, title };
}

const askForText = (title: string, value = ''): Thenable<string | undefined> =>
  vscode.window.showInputBox({ title, value, prompt: 'Leave it empty to remove it.' });
