// A turn's changes in the editor's diff views, and a file as it was.
import * as vscode from 'vscode';
import { catchUpFiles } from '../../engine/files/catch-up';
import {
  changesIn,
  changesOfMark,
  contentAt,
  contentsFor,
  withRenamesJoined,
} from '../../engine/files/changes';
import { ownFolder } from '../../engine/host';
import type { Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { isExact, UNKNOWN } from '../../tree/file-change';
import { filesAt } from '../../tree/files-at';
import { findPoint } from '../../tree/find-turn';
import { previewOf, someOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import type { SnapshotContents } from '../../workspace/snapshot/contents';
import { forLabel } from '../inert';
import type { Sender } from '../window/dispatch';
import { choose } from './choose';
import type { Dialog, EditorContext } from './context';
import { pickTurn, spotOf } from './turns';

const MARKS = { git: 'from git', user: 'your edits', others: 'from outside' };

function filesOf(
  { window, diffs }: EditorContext,
  sender: Sender,
): Promise<{ session: Session; entryId: string | null; contents: SnapshotContents | undefined }> {
  return window.inspect(sender, async ({ engine, session, at }) => {
    await session.save();
    await catchUpFiles(engine, session);
    return {
      session,
      entryId: at,
      contents: contentsFor(session, ownFolder(engine.host, session), diffs.blobs),
    };
  });
}

export const diff: Dialog<'diff'> = async (context, command, sender) => {
  const { session, entryId, contents } = await filesOf(context, sender);
  const [{ tree }, { mark, path }] = [session, command];
  const [to = entryId, from] = [command.turn, command.from].map((name) =>
    name === undefined ? undefined : findPoint(tree, entryId, name),
  );
  const nameOf = (id: string | null): string =>
    tree.labels.get(tree.turn(id)?.id ?? '') ?? turnName(tree, id);
  const span = from === undefined ? nameOf(to) : `${nameOf(from)} ↔ ${nameOf(to)}`;
  const title = mark ? `${MARKS[mark.by]}, at ${span}` : span;

  const { differences, doubts } = await (mark
    ? changesOfMark(session, mark, contents)
    : changesIn(session, to, from, contents));
  const chosen = withRenamesJoined(differences).filter(
    (it) => path === undefined || [it.path, it.from].includes(path),
  );
  if (path !== undefined && chosen.length === 0)
    throw new CoppiceError(`There is no difference in ${previewOf(path)}.`);
  const isShown = await context.diffs.open(chosen, title, contents?.root);
  const unknown = chosen.filter((it) => !isExact(it)).map(({ path }) => path);
  const said = [
    chosen.length === 0 && `No file is known to have changed (${title}).`,
    unknown.length > 0 && `${isShown ? 'Known only in part' : 'Not known'}: ${someOf(unknown)}.`,
    ...(isShown ? [] : doubts),
  ];
  return context.window.say(said.filter(Boolean).join(' '), sender);
};

export const openFile: Dialog<'openFile'> = async (context, command, sender) => {
  const { session, contents } = await filesOf(context, sender);
  const spot = await spotOf(context.window, sender);
  const turn = command.turn ?? (await pickTurn(spot, 'Open a file as it was at which turn?'));
  if (turn === undefined) return undefined;

  const at = findPoint(session.tree, spot.entryId, turn);
  const where = turnName(session.tree, at);
  const { known, snapshot, isWhole } = filesAt(session.tree, at);
  const listed = (isWhole && snapshot?.files) || known;
  const committed = isWhole && snapshot ? ((await contents?.committedPaths(snapshot)) ?? []) : [];
  const choices = [...new Set([...listed.keys(), ...committed])]
    .filter((path) => listed.get(path)?.content !== null)
    .map((path) => ({
      label: forLabel(path),
      description: listed.get(path)?.content === UNKNOWN ? 'not known' : '',
      value: path,
    }));
  if (choices.length === 0) throw new CoppiceError(`No file is known as it was at ${where}.`);
  const path =
    command.path ?? (await choose(`Open which file as it was at ${where}?`, 'Search by path', choices));
  if (path === undefined) return undefined;
  const uri = context.diffs.uri(
    path,
    await contentAt(session, contents, path, { at, where }),
    contents?.root,
  );
  await vscode.commands.executeCommand('vscode.open', uri, vscode.ViewColumn.Beside, `${path} (${where})`);
  return undefined;
};
