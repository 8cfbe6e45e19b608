// The dialogs of the commands that take a turn or a name.
import * as vscode from 'vscode';
import { CoppiceError } from '../../tree/errors';
import { previewOfTurn } from '../../tree/summary';
import { count } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Turn } from '../../tree/turns';
import { forLabel } from '../inert';
import type { Sender } from '../window/dispatch';
import type { Window } from '../window/window';
import { type Choice, choose, heading } from './choose';
import type { Dialog } from './context';
import { pickSessionId } from './sessions';

export const OTHER_SESSION = { label: '$(list-tree) Another session…', value: '', alwaysShow: true };

interface Spot {
  tree: SessionTree;
  entryId: string | null;
  /** The window may go elsewhere while a dialog is open. The answer is about this spot. */
  sender: Sender;
}

export function spotOf(window: Window, sender: Sender): Promise<Spot> {
  return window.inspect(sender, ({ session, at }) => ({
    tree: session.tree,
    entryId: at,
    sender: { ...sender, at: { sessionId: session.id, entryId: at } },
  }));
}

export const branch: Dialog<'branch'> = async ({ window }, command, sender) => {
  if (command.turn !== undefined) return window.run(command, sender);
  const spot = await spotOf(window, sender);
  const turn = await pickTurn(spot, 'Branch from which turn?');
  return turn === undefined ? undefined : window.run({ ...command, turn }, spot.sender);
};

export const rewind: Dialog<'rewind'> = async ({ window }, command, sender) => {
  if (command.by !== undefined || command.to !== undefined) return window.run(command, sender);
  const spot = await spotOf(window, sender);
  const prompts = [...lineage(spot.tree.turn(spot.entryId))].filter((turn) => turn.prompt);
  if (prompts.length === 0) throw new CoppiceError('There is nothing to rewind: this branch has 0 turns.');
  const by = await choose(
    'Rewind to just before which prompt?',
    'It goes back to the input box, ready to edit',
    prompts.map((turn, index) => ({
      ...turnChoice(spot.tree, turn, `back ${count(index + 1, 'turn')}`),
      value: String(index + 1),
    })),
  );
  return by === undefined ? undefined : window.run({ ...command, by }, spot.sender);
};

export const fork: Dialog<'fork'> = async ({ window, directory }, command, sender) => {
  if (command.turn !== undefined || command.here) return window.run(command, sender);
  const title = 'Fork up to and including which turn?';
  const hasSession = (sender.at ?? window.current.place).sessionId !== null;
  let spot = hasSession ? await spotOf(window, sender) : undefined;
  let turn = spot?.tree.turns.length ? await pickTurn(spot, title, [OTHER_SESSION]) : OTHER_SESSION.value;
  if (turn === OTHER_SESSION.value) {
    const sessionId = await pickSessionId(directory, 'Fork which session?');
    spot = sessionId === undefined ? undefined : await spotOf(window, { at: { sessionId } });
    turn = spot && (await pickTurn(spot, title));
  }
  return spot && turn ? window.run({ ...command, turn }, spot.sender) : undefined;
};

export const label: Dialog<'label'> = async ({ window }, command, sender) => {
  if (command.label !== undefined) return window.run(command, sender);
  const { tree, entryId, sender: there } = await spotOf(window, sender);
  const label = await askForText(
    'Label of the turn',
    tree.labels.get(command.turn ?? tree.turn(entryId)?.id ?? ''),
  );
  return label === undefined ? undefined : window.run({ ...command, label }, there);
};

export const name: Dialog<'name'> = async ({ window }, command, sender) => {
  if (command.title !== undefined) return window.run(command, sender);
  const spot = await spotOf(window, sender);
  const title = await askForText('Title of the session', spot.tree.title);
  return title === undefined ? undefined : window.run({ ...command, title }, spot.sender);
};

const askForText = (title: string, value = ''): Thenable<string | undefined> =>
  vscode.window.showInputBox({ title, value, prompt: 'Leave it empty to remove it.', ignoreFocusOut: true });

function turnChoice(tree: SessionTree, turn: Turn, note?: string): Choice<string> {
  const label = tree.labels.get(turn.id);
  return {
    label: `${turn.prompt ? `${turn.number}.` : '$(fold)'} ${forLabel(previewOfTurn(turn))}`,
    description: [note, label && `$(tag) ${forLabel(label)}`, turn.id].filter(Boolean).join(' · '),
    value: turn.id,
  };
}

/** The path from the leaf up, then every other branch, newest first. */
export function pickTurn(
  { tree, entryId }: Spot,
  title: string,
  more: Choice<string>[] = [],
): Promise<string | undefined> {
  if (tree.turns.length === 0) throw new CoppiceError('There is no turn to choose: this branch has 0 turns.');
  const path = new Set(lineage(tree.turn(entryId)));
  const others = tree.turns.filter((turn) => !path.has(turn)).reverse();
  return choose(title, 'Search by number, prompt, label or id', [
    heading('This branch'),
    ...[...path].map((turn, index) => turnChoice(tree, turn, index === 0 ? 'current' : undefined)),
    heading('Other branches'),
    ...others.map((turn) => turnChoice(tree, turn)),
    heading(''),
    ...more,
  ]);
}
