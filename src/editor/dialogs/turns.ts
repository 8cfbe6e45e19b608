// The dialogs of the commands that take a turn or a name.
import * as vscode from 'vscode';
import type { Origin } from '../../engine/commands/scope';
import type { SessionService } from '../window/window';
import { CoppiceError } from '../../tree/errors';
import { previewOfTurn } from '../../tree/summary';
import { count } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Turn } from '../../tree/turns';
import { forLabel } from '../inert';
import { type Choice, choose, heading } from './choose';
import type { Dialog } from './context';
import { pickStoredSession } from './sessions';

const OTHER_SESSION = '';

interface Spot {
  tree: SessionTree;
  entryId: string | null;
  /** The window may go elsewhere while a dialog is open. The answer is about this spot. */
  origin: Origin;
}

export function spotOf(service: SessionService, origin: Origin): Promise<Spot> {
  return service.inspect(origin, ({ here }) => ({
    tree: here.require().tree,
    entryId: here.entryId,
    origin: { ...origin, at: here.place },
  }));
}

export const branch: Dialog<'branch'> = async ({ service }, command, origin) => {
  if (command.turn !== undefined) return service.run(command, origin);
  const spot = await spotOf(service, origin);
  const turn = await pickTurn(spot, 'Branch from which turn?');
  return turn === undefined ? undefined : service.run({ ...command, turn }, spot.origin);
};

export const rewind: Dialog<'rewind'> = async ({ service }, command, origin) => {
  if (command.by !== undefined || command.to !== undefined) return service.run(command, origin);
  const spot = await spotOf(service, origin);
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
  return by === undefined ? undefined : service.run({ ...command, by }, spot.origin);
};

export const fork: Dialog<'fork'> = async ({ service, directory }, command, origin) => {
  if (command.turn !== undefined || command.here) return service.run(command, origin);
  const title = 'Fork up to and including which turn?';
  const elsewhere = { label: '$(list-tree) Another session…', value: OTHER_SESSION, alwaysShow: true };
  const hasTurns = await service.inspect(origin, ({ here }) => Boolean(here.session?.tree.turns.length));
  let spot = hasTurns ? await spotOf(service, origin) : undefined;
  let turn = spot ? await pickTurn(spot, title, [elsewhere]) : OTHER_SESSION;
  if (turn === OTHER_SESSION) {
    const sessionId = await pickStoredSession(directory, 'Fork which session?');
    spot = sessionId === undefined ? undefined : await spotOf(service, { at: { sessionId } });
    turn = spot && (await pickTurn(spot, title));
  }
  return spot && turn ? service.run({ ...command, turn }, spot.origin) : undefined;
};

export const label: Dialog<'label'> = async ({ service }, command, origin) => {
  if (command.label !== undefined) return service.run(command, origin);
  const { tree, entryId, origin: there } = await spotOf(service, origin);
  const label = await askForText(
    'Label of the turn',
    tree.labels.get(command.turn ?? tree.turn(entryId)?.id ?? ''),
  );
  return label === undefined ? undefined : service.run({ ...command, label }, there);
};

export const name: Dialog<'name'> = async ({ service }, command, origin) => {
  if (command.title !== undefined) return service.run(command, origin);
  const spot = await spotOf(service, origin);
  const title = await askForText('Title of the session', spot.tree.title);
  return title === undefined ? undefined : service.run({ ...command, title }, spot.origin);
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
