import * as vscode from 'vscode';
import { listTrash } from '../../ingest/trash';
import { TRASH_DAYS } from '../../store/trash';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import { forLabel, forMessage } from '../inert';
import { ageOf } from '../sessions-view/item';
import { type Choice, choose, heading } from './choose';
import type { Dialog } from './context';

/** Where the asker is does not matter, and may be the very session that has gone. */
export const undelete: Dialog<'undelete'> = async ({ window }, command) => {
  if (command.sessionId !== undefined) return window.run(command);
  const trashed = await listTrash(window.engine.store.home);
  if (trashed.length === 0)
    throw new CoppiceError(`The trash is empty. It keeps deleted sessions for ${TRASH_DAYS} days.`);
  const sessionId = await choose(
    'Restore which session?',
    'Search by title or id',
    trashed.map(({ id, title, turns, deletedAt }) => ({
      label: forLabel(title),
      description: [turns !== undefined && count(turns, 'turn'), `deleted ${ageOf(deletedAt)}`, id]
        .filter(Boolean)
        .join(' · '),
      value: id,
    })),
  );
  return sessionId === undefined ? undefined : window.run({ ...command, sessionId });
};

const FOR_EVER =
  'Its text, and every file content that only it holds, go from Coppice’s store. This cannot be undone. Forks and the agent’s own files stay.';

const isSure = async (question: string, detail: string): Promise<boolean> =>
  (await vscode.window.showWarningMessage(
    forMessage(question),
    { modal: true, detail },
    'Delete Forever',
  )) !== undefined;

export const deleteForever: Dialog<'deleteForever'> = async ({ window, directory }, command) => {
  const [trashed, sessions] = [await listTrash(window.engine.store.home), await directory.sessions()];
  const choiceOf = ({ id, title }: { id: string; title: string }): Choice<string> => ({
    label: forLabel(title),
    description: id,
    value: id,
  });
  const choices = [
    heading('In the trash'),
    ...trashed.map(choiceOf),
    heading('Sessions'),
    ...sessions.map(choiceOf),
  ];
  const sessionId =
    command.sessionId ?? (await choose('Delete which session forever?', 'Search by title or id', choices));
  const title = [...sessions, ...trashed].find(({ id }) => id === sessionId)?.title;
  if (sessionId === undefined || !(await isSure(`Delete “${title}” forever?`, FOR_EVER))) return undefined;
  return window.run({ ...command, sessionId });
};

export const emptyTrash: Dialog<'emptyTrash'> = async ({ window }, command) => {
  const { length } = await listTrash(window.engine.store.home);
  const detail =
    'Their text, and every file content that only they hold, go from Coppice’s store. This cannot be undone.';
  return length === 0 ||
    (await isSure(`Delete the ${count(length, 'session')} in the trash forever?`, detail))
    ? window.run(command)
    : undefined;
};
