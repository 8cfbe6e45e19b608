// From turns to a commit, from commits to their turns, and a pull request's description.
import * as vscode from 'vscode';
import { describeLeftOut } from '../../api/wording/file-lists';
import type { Surroundings } from '../../formats/reader';
import { requireBlob } from '../../store/blobs';
import { CoppiceError } from '../../tree/errors';
import { previewOfTurn } from '../../tree/summary';
import { count, previewOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import { forLabel, forMessage } from '../inert';
import { log as output } from '../log';
import { withProgress } from '../progress';
import type { Outcome } from '../window/place';
import { choose } from './choose';
import { closeDiffs } from './choose-files';
import type { Dialog, EditorContext } from './context';
import { showTurn, turnChoice } from './turn-links';
import { spotOf } from './turns';

const MOST_COMMITS = 200;

export const commit: Dialog<'commit'> = async ({ window, diffs }, command, sender) => {
  // A hook may refuse, and the message is not to be typed twice.
  const run = async (whole: typeof command, from = sender): Promise<Outcome> => {
    const outcome = await window.run(whole, from);
    return outcome.type === 'failed'
      ? { ...outcome, offers: [{ title: 'Try again', command: whole }] }
      : outcome;
  };
  if (command.message) return run(command);
  const { planCommit } = await import('../../features/commits/commit');
  const spot = await spotOf(window, sender);
  let { turns } = command;
  let plan = await window.inspect(spot.sender, (it) => planCommit(it, turns));
  if (!turns && plan.turns.length > 1) {
    const rows = plan.turns.map((turn) => ({
      label: forLabel(`${turnName(spot.tree, turn.id)}: ${previewOfTurn(turn)}`),
      picked: true,
      id: turn.id,
    }));
    const ticked = await vscode.window.showQuickPick(rows, {
      title: 'Commit which turns?',
      canPickMany: true,
      ignoreFocusOut: true,
    });
    if (!ticked?.length) return undefined;
    if (ticked.length < rows.length) {
      turns = ticked.map(({ id }) => id);
      plan = await window.inspect(spot.sender, (it) => planCommit(it, turns));
    }
  }

  for (const hash of plan.changes.flatMap(({ before, after }) => [before, after]))
    if (hash) await diffs.blobs.put(await requireBlob(plan.blobs, hash));
  await diffs.open(
    plan.changes.map((change) => ({ ...change, steps: [] })),
    'to commit',
    plan.root,
  );
  const [first, second] = plan.turns;
  const message = await vscode.window.showInputBox({
    title: `Commit ${count(plan.files.size, 'file')} from ${count(plan.turns.length, 'turn')}`,
    prompt:
      forMessage(describeLeftOut(plan)) || 'Your other changes, and what you have staged, stay as they are.',
    // A session's title is about the work that it began with.
    value: first && (!second || first.number > 1) ? previewOfTurn(first) : spot.tree.title,
    ignoreFocusOut: true,
  });
  await closeDiffs('to commit');
  return message === undefined ? undefined : run({ ...command, turns, message }, spot.sender);
};

function requireTrust({ window }: EditorContext): Surroundings {
  const { host } = window.engine;
  if (!host.isTrusted()) throw new CoppiceError('Coppice runs no git in a workspace that is not trusted.');
  return host.surroundings();
}

export const log: Dialog<'log'> = async (context) => {
  const { logOf, projectAround } = await import('../../features/commits/log');
  const project = await withProgress('Reading sessions', (reading) =>
    projectAround(context.window.engine.store, requireTrust(context), reading),
  );
  for (const problem of project.problems) output.warn(problem);
  const choices = (await logOf(project, 'HEAD', MOST_COMMITS)).flatMap(({ commit, subject, turns }) => {
    const name = forLabel(`${commit.slice(0, 7)} ${previewOf(subject, 60)}`);
    return turns.map((turn) => ({ ...turnChoice(turn, turn.prompt), description: name }));
  });
  if (choices.length === 0)
    return context.window.say(`No turn is known to have had a part in the last ${MOST_COMMITS} commits.`);
  const turn = await choose(
    'The turns behind each commit, newest first',
    'Search by commit, subject or prompt',
    choices,
  );
  return turn && showTurn(context, turn, {});
};

export const describe: Dialog<'describe'> = async (context, { range }) => {
  const { describeRange } = await import('../../api/describe');
  const { text: content, problems } = await withProgress('Reading sessions', (reading) =>
    describeRange(context.window.engine.store, requireTrust(context), range, reading),
  );
  for (const problem of problems) output.warn(problem);
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content, language: 'markdown' }),
  );
  return undefined;
};
