// A turn's changes in the editor's diff views, and a file as it was.
import * as vscode from 'vscode';
import { learnFiles } from '../../sessions/commands/files';
import { someOf, turnName } from '../../sessions/commands/notices';
import { changesIn, contentAt } from '../../sessions/files/changes';
import { UNKNOWN } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { filesAt, isExact } from '../../tree/files';
import { findPoint } from '../../tree/find-turn';
import { previewOf } from '../../tree/text';
import { forLabel } from '../inert';
import { choose } from './choose';
import type { Dialog } from './context';
import { pickTurn, spotOf } from './turns';

export const diff: Dialog<'diff'> = async ({ service, diffs }, command, origin) => {
  const { tree, entryId } = await service.inspect(origin, async (scope) => ({
    tree: (await learnFiles(scope, await scope.here.stored())).tree,
    entryId: scope.here.entryId,
  }));
  const [to = entryId, from] = [command.turn, command.from].map((name) =>
    name === undefined ? undefined : findPoint(tree, entryId, name),
  );
  const nameOf = (id: string | null): string =>
    tree.labels.get(tree.turn(id)?.id ?? '') ?? turnName(tree, id);
  const title = from === undefined ? nameOf(to) : `${nameOf(from)} ↔ ${nameOf(to)}`;

  const { differences, doubts } = changesIn(tree, to, from);
  const chosen = differences.filter(({ path }) => path === (command.path ?? path));
  if (command.path !== undefined && chosen.length === 0)
    throw new CoppiceError(`There is no difference in ${previewOf(command.path)}.`);
  const isShown = await diffs.open(chosen, title);
  const unknown = chosen.filter((it) => !isExact(it)).map(({ path }) => path);
  const said = [
    chosen.length === 0 && `No file is known to have changed (${title}).`,
    unknown.length > 0 && `${isShown ? 'Known only in part' : 'Not known'}: ${someOf(unknown)}.`,
    ...(isShown ? [] : doubts),
  ];
  return { ...(await service.run(command, origin)), message: said.filter(Boolean).join(' ') };
};

export const openFile: Dialog<'openFile'> = async ({ service, diffs }, command, origin) => {
  const session = await service.inspect(origin, async (scope) =>
    learnFiles(scope, await scope.here.stored()),
  );
  const spot = await spotOf(service, origin);
  const turn = command.turn ?? (await pickTurn(spot, 'Open a file as it was at which turn?'));
  if (turn === undefined) return undefined;

  const at = findPoint(session.tree, spot.entryId, turn);
  const where = turnName(session.tree, at);
  const choices = [...filesAt(session.tree, at)]
    .filter(([, { content }]) => content !== null)
    .map(([path, { content }]) => ({
      label: forLabel(path),
      description: content === UNKNOWN ? 'not known' : '',
      value: path,
    }));
  if (choices.length === 0)
    throw new CoppiceError(`None of the files that this session changed existed at ${where}.`);
  const path =
    command.path ?? (await choose(`Open which file as it was at ${where}?`, 'Search by path', choices));
  if (path === undefined) return undefined;
  const uri = diffs.uri(path, contentAt(session, path, at, where));
  await vscode.commands.executeCommand('vscode.open', uri, vscode.ViewColumn.Beside, `${path} (${where})`);
  return undefined;
};
