// Starting a task in a worktree, and finishing it.
import * as vscode from 'vscode';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { withProgress } from '../progress';
import { choose } from './choose';
import { writeChosenFiles } from './choose-files';
import type { Dialog } from './context';
import { showForm } from './trying';

export const worktree: Dialog<'worktree'> = (context, command, sender) =>
  command.recipe
    ? withProgress('Making the worktree', (progress) => context.window.run(command, { ...sender, progress }))
    : showForm(context, command, sender);

export const newTask: Dialog<'newTask'> = async (context) => {
  await context.window.run({ type: 'new' });
  return showForm(context, { type: 'worktree' }, { shown: { sessionId: null, turnId: null } });
};

export const finish: Dialog<'finish'> = async (context, command, sender) => {
  const { window } = context;
  const { id, tree } = await window.inspect(sender, ({ session }) => session);
  const root = taskFolderOf(window.engine.store.home, id)?.root;
  if (root === undefined) return window.run(command, sender);
  const way = await choose('Finish this worktree how?', '', [
    {
      label: '$(git-merge) Merge into the main folder',
      description: 'You see the changes first',
      value: 'merge',
    },
    {
      label: '$(git-branch) Leave it as a git branch',
      description: 'The main folder stays as it is',
      value: 'branch',
    },
    { label: '$(trash) Discard it', description: 'The conversation stays', value: 'discard' },
  ]);
  if (way === 'branch') {
    const value = tree.title
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.slice(0, 5)
      .join('-');
    const branch = await vscode.window.showInputBox({
      title: 'Name of the git branch',
      value,
      ignoreFocusOut: true,
    });
    return branch === undefined ? undefined : window.run({ type: 'finish', branch }, sender);
  }
  if (way === 'discard') {
    const detail = `Everything that was changed in ${root} is thrown away.`;
    const isSure = await vscode.window.showWarningMessage(
      'Discard this worktree?',
      { modal: true, detail },
      'Discard',
    );
    return isSure && window.run({ type: 'finish', discard: true }, sender);
  }
  if (way === undefined) return undefined;
  const { previewFinish } = await import('../../features/worktree/finish');
  return writeChosenFiles(context, sender, {
    preview: async (it) => ({ plan: await previewFinish(it), title: 'Merge the worktree' }),
    command: (writing) => ({ type: 'finish', ...writing }),
  });
};
